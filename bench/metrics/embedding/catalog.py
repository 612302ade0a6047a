"""What each metric means. Reading this imports none of the code that computes them."""

from bench.metrics.cards import Family, Metric

_FAMILIES = (
    Family(
        id="clustering",
        name="Cluster-label concordance",
        weight=0.325,
        description="Do the embedding's Leiden clusters match the cell types?",
    ),
    Family(
        id="local",
        name="Local neighbourhood structure",
        weight=0.325,
        description="Are a cell's neighbours of its own type?",
    ),
    Family(
        id="separation",
        name="Continuous separation",
        weight=0.10,
        description="Are cell types compact and far apart?",
    ),
    Family(
        id="batch",
        name="Batch mixing",
        weight=0.25,
        description="Within a cell type, are the batches mixed?",
    ),
)

_METRICS = (
    Metric(
        id="ARI",
        name="Adjusted Rand index",
        family="clustering",
        description="Agreement of clusters and cell types over all pairs of cells; 0 by chance.",
        weakness="Large cell types dominate it, and Leiden's seed alone can move it by almost 0.1.",
        low=-0.5,
        seeded=True,
    ),
    Metric(
        id="NMI",
        name="Normalised mutual information",
        family="clustering",
        description="Information shared by clusters and cell types, over their mean entropy.",
        weakness="Not corrected for chance, and it also breaks ties in choosing the clustering.",
        seeded=True,
    ),
    Metric(
        id="HOM",
        name="Homogeneity",
        family="clustering",
        description="How far each cluster holds a single cell type.",
        weakness="More clusters raise it, even when they split a cell type.",
        seeded=True,
    ),
    Metric(
        id="COM",
        name="Completeness",
        family="clustering",
        description="How far each cell type falls in a single cluster.",
        weakness="Fewer clusters raise it: one cluster of all cells scores 1.",
        seeded=True,
    ),
    Metric(
        id="FMI",
        name="Fowlkes–Mallows index",
        family="clustering",
        description="Geometric mean of precision and recall over pairs of cells in a cluster.",
        weakness="Not corrected for chance: one large cell type gives noise a fair score.",
        seeded=True,
    ),
    Metric(
        id="Acc@kNN",
        name="Nearest-neighbour accuracy",
        family="local",
        description="Accuracy of a 5-neighbour vote on cell type, over 5 stratified folds.",
        weakness="Common cell types dominate it, and those with under 5 cells are left out.",
        seeded=True,
        per_label=True,
    ),
    Metric(
        id="cLISI",
        name="Cell-type LISI",
        family="local",
        description="How few cell types the median cell has among its 90 neighbours.",
        weakness="It saturates: most embeddings score near 1, so tiny differences set the ranks.",
    ),
    Metric(
        id="GC",
        name="Graph connectivity",
        family="local",
        description="Share of a cell type in its largest strongly connected set of neighbours.",
        weakness="Every cell type counts equally, so a few rare cells can move it.",
        per_label=True,
    ),
    Metric(
        id="ASW",
        name="Average silhouette width",
        family="separation",
        description="How much nearer a cell is to its own type than to the nearest other.",
        weakness="It favours few dimensions and round clusters, and marks down a real continuum.",
        low=-1.0,
        per_label=True,
    ),
    Metric(
        id="kBET",
        name="k-nearest-neighbour batch-effect test",
        family="batch",
        description="Share of neighbourhoods in a cell type whose batch mix passes a χ² test.",
        weakness="The test has little power in small cell types, which then pass easily.",
        per_label=True,
    ),
    Metric(
        id="BRAS",
        name="Batch-removal-adapted silhouette",
        family="batch",
        description="Whether, in a cell type, other batches are as near by cosine as one's own.",
        weakness="Noise scores near 1, and cosine distance depends on where the origin is.",
        per_label=True,
    ),
    Metric(
        id="CiLISI",
        name="Per-cell-type integration LISI",
        family="batch",
        description="Effective number of batches among a cell's same-type neighbours, rescaled.",
        weakness="Noise scores well, and batches of unequal size keep even perfect mixing below 1.",
        per_label=True,
    ),
    Metric(
        id="iLISI",
        name="Integration LISI",
        family="batch",
        description="Effective number of batches among the median cell's 90 neighbours, rescaled.",
        weakness="It repeats CiLISI, so scoring both would count that kind of mixing twice.",
        scored=False,
    ),
)

FAMILIES = {family.id: family for family in _FAMILIES}
METRICS = {metric.id: metric for metric in _METRICS}
