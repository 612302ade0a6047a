"""What each crafted-track value means. Reading this imports none of the code that computes them."""

from bench.cards import Card


class CraftedMetric(Card):
    description: str
    weakness: str = ""


_METRICS = (
    CraftedMetric(
        id="separation",
        name="Separation",
        description="The share of a crafted cell's ten nearest neighbours that are crafted too, in "
        "30 principal components of the selected genes. It is scaled so that 0 is chance, and 1 a "
        "group that stands wholly apart.",
        weakness="It doesn't ask whether the real cell types stay apart.",
    ),
    CraftedMetric(
        id="k_low",
        name="MultiK, low resolution",
        description="The smallest number of clusters that is both frequent and stable over "
        "subsamples. Selectors are ranked by its distance from the true number.",
        weakness="It counts clusters without asking whose cells they hold, and ties are common.",
    ),
    CraftedMetric(
        id="k_high",
        name="MultiK, high resolution",
        description="The largest such number of clusters. Never ranked.",
    ),
    CraftedMetric(
        id="k_true",
        name="True number of groups",
        description="The number of cell types, and one more if cells were crafted.",
    ),
    CraftedMetric(
        id="Z",
        name="DiProPerm Z",
        description="How far apart two groups' means lie in 30 principal components, in standard "
        "deviations of that distance under permuted labels. Higher is better.",
        weakness="It comes from 100 permutations, which leave it uncertain by about 7%. It also "
        "levels off, and can fall, once the groups are far apart.",
    ),
    CraftedMetric(
        id="recovery",
        name="Crafted-gene recovery",
        description="The share of the crafted genes that were selected. Never ranked.",
        weakness="Selecting more genes raises it, and a few of them may be enough to show a group.",
    ),
    CraftedMetric(
        id="selected",
        name="Genes selected",
        description="2,000, unless fewer pass the selector's own test.",
    ),
)

METRICS = {metric.id: metric for metric in _METRICS}
