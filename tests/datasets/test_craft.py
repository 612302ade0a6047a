import numpy as np
import pandas as pd
import pytest
from anndata import AnnData, read_h5ad
from scipy import sparse, stats

from bench.datasets.craft import craft, craft_file, host_genes
from bench.datasets.designs import DESIGNS, PAPERS_DESIGNS, RECIPES, SIZES, Design
from bench.errors import BenchError, NotApplicable

HOSTS, OTHERS = 541, 60


@pytest.fixture(scope="module")
def cells():
    """Each region has over 600 genes, and there are genes between the regions and of no counts."""
    random = np.random.default_rng(0)
    rates = np.repeat([0.04, 0.25, np.log(2), 4, 0], [650, 50, 650, 650, 20])
    types = random.permutation(["host"] * HOSTS + ["other"] * OTHERS)
    counts = random.poisson(np.where((types == "host")[:, None], rates, rates[::-1]))
    obs = pd.DataFrame({"type": types}, [f"cell {each}" for each in range(len(types))])
    return AnnData(sparse.csr_matrix(counts, dtype=np.float32), obs)


def crafted_with(cells, design, **options):
    return craft(cells, DESIGNS[design], **{"label": "type", "host": "host"} | options)


def test_the_designs_are_the_papers():
    assert (len(DESIGNS), len(PAPERS_DESIGNS)) == (72, 24)
    assert list(RECIPES) == [
        ("sparse", "poisson", 0.5),
        ("medium", "add", 2),
        ("medium", "poisson", 1.5),
        ("medium", "proportional", 3),
        ("dense", "add", 10),
        ("dense", "proportional", 1.5),
    ]


def test_a_rare_group_is_a_twentieth_of_the_host_and_part_of_the_common_one(cells):
    rare, common = (crafted_with(cells, f"dense-add-10{end}") for end in ("-rare", ""))
    assert rare.obs["crafted"].sum() == HOSTS // 20
    assert common.obs["crafted"][rare.obs["crafted"]].all()
    assert (rare.X - cells.X).sum() == HOSTS // 20 * 10 * 10


def test_regions_have_strict_bounds_and_no_silent_gene():
    zeros = [100, 91, 90, 55, 54, 46, 45, 10, 9, 0]
    counts = sparse.csr_matrix(2.0 * (np.arange(100)[:, None] >= zeros))
    genes = host_genes(counts)
    assert genes["region"].astype(object).fillna("").tolist() == [
        *["", "sparse", "", "", "medium", "medium", "", "", "dense", "dense"]
    ]
    assert genes["host_mean"].tolist() == pytest.approx([2 - each / 50 for each in zeros])


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)
def test_only_the_chosen_cells_and_genes_change_by_the_stated_law(cells, recipe):
    crafted = crafted_with(cells, Design(recipe, 300).id)
    rows, columns = crafted.obs["crafted"].to_numpy(), crafted.var["crafted"].to_numpy()
    before = cells.X.toarray()
    added = crafted.X.toarray() - before
    assert sparse.issparse(crafted.X)
    assert (rows.sum(), columns.sum()) == (162, 300)
    assert not added[~np.outer(rows, columns)].any()
    assert crafted.obs["crafted_label"].value_counts().to_dict() == {
        "host": HOSTS - 162,
        "host (crafted)": 162,
        "other": OTHERS,
    }
    zeros = (before[cells.obs["type"] == "host"][:, columns] == 0).mean(axis=0)
    low, high = {"sparse": (0.9, 1), "medium": (0.45, 0.55), "dense": (-1, 0.1)}[recipe.region]
    assert ((low < zeros) & (zeros < high)).all()

    added, before = added[rows][:, columns], before[rows][:, columns]
    if recipe.kind == "add":
        assert (added == recipe.amount).all()
        return
    # A randomised probability transform of draws from the right law is uniform.
    law = stats.poisson(recipe.amount * (before if recipe.kind == "proportional" else 1))
    uniform = law.cdf(added) - np.random.default_rng(0).random(added.shape) * law.pmf(added)
    assert stats.kstest(uniform.ravel(), "uniform").pvalue > 1e-3
    assert recipe.kind == "poisson" or not added[before == 0].any()


def test_designs_share_their_cells_and_nest_their_genes_but_not_their_draws(cells):
    designs = [f"medium-poisson-{size}" for size in SIZES[2:]] + ["medium-add-600", "dense-add-50"]
    crafted = [crafted_with(cells, design) for design in designs]
    genes = [set(each.var_names[each.var["crafted"]]) for each in crafted]
    assert all(each.obs["crafted"].equals(crafted[0].obs["crafted"]) for each in crafted)
    assert genes[0] < genes[1] < genes[2] < genes[3] == genes[4]
    block = np.ix_(crafted[0].obs["crafted"], crafted[0].var["crafted"])
    first, second = ((each.X - cells.X).toarray()[block].ravel() for each in crafted[:2])
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05


def test_it_is_seeded_and_changes_no_input(cells):
    before = cells.copy()
    first, again, other = (crafted_with(cells, "sparse-poisson-50", seed=s) for s in (1, 1, 2))
    assert (first.X != again.X).nnz == 0
    assert not first.obs["crafted"].equals(other.obs["crafted"])
    assert not first.var["crafted"].equals(other.var["crafted"])
    assert (cells.X != before.X).nnz == 0
    assert cells.obs.equals(before.obs) and cells.var.equals(before.var) and not cells.uns


def test_other_cell_types_have_no_say(cells):
    hosts = (cells.obs["type"] == "host").to_numpy()
    alone = crafted_with(cells[hosts], "dense-proportional-50")
    assert (crafted_with(cells, "dense-proportional-50").X[hosts] != alone.X).nnz == 0


def test_what_cannot_be_crafted_is_named(cells):
    with pytest.raises(NotApplicable, match="dense region has only 70 genes"):
        crafted_with(cells[:, :1420], "dense-add-100")
    with pytest.raises(BenchError, match="Did you mean 'host'"):
        crafted_with(cells, "dense-add-50", host="Host")
    with pytest.raises(BenchError, match="of the 3 'host' cells is no cell"):
        crafted_with(cells[cells.obs["type"] == "host"][:3], "dense-add-50")
    with pytest.raises(BenchError, match="already"):
        crafted_with(crafted_with(cells, "dense-add-50"), "dense-add-50", label="crafted_label")


def test_a_file_keeps_its_order_which_has_no_say_in_the_draws(cells, tmp_path):
    found = []
    for order in (slice(None), slice(None, None, -1)):
        own = cells[order, 1300:1420].copy()
        own.layers["counts"], own.X = own.X, own.X.log1p()
        own.write_h5ad(tmp_path / "in.h5ad")
        crafted, _ = craft_file(
            tmp_path / "in.h5ad", DESIGNS["dense-add-50"], label="type", host="host"
        )
        crafted.write_h5ad(tmp_path / "out.h5ad")
        crafted = read_h5ad(tmp_path / "out.h5ad")
        assert crafted.obs["type"].astype(str).equals(own.obs["type"].astype(str))
        assert crafted.var_names.equals(own.var_names) and "counts" not in crafted.layers
        truth = 10 * np.outer(crafted.obs["crafted"], crafted.var["crafted"])
        assert ((crafted.X - own.layers["counts"]).toarray() == truth).all()
        found.append(set(crafted.obs_names[crafted.obs["crafted"]]))
    assert found[0] == found[1]
