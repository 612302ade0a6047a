import numpy as np
import pandas as pd
import pytest

from bench.ranking.subsamples import Subsamples


def random_strata(seed, rows=200):
    random = np.random.default_rng(seed)
    kinds = random.choice(list("abcde"), rows, p=[0.6, 0.25, 0.1, 0.04, 0.01])
    columns = {"kind": kinds, "site": random.choice(["x", "y", "z", None], rows)}
    return pd.DataFrame(columns, [f"row{number}" for number in range(rows)])


@pytest.mark.parametrize(
    ("share", "cap", "size"), [(0.5, None, 100), (0.8, 500, 160), (0.5, 30, 30)]
)
@pytest.mark.parametrize("seed", range(3))
def test_every_stratum_gets_its_share_to_within_a_row(seed, share, cap, size):
    strata = random_strata(seed)
    subsamples = Subsamples(strata, share, cap)
    taken = pd.Series(np.isin(range(200), subsamples.draw(seed)), strata.index)
    assert (taken.sum(), subsamples.share) == (size, size / 200)
    for keys in ([strata["kind"]], [strata["kind"], strata["site"]]):
        groups = taken.groupby(keys, dropna=False)
        assert (groups.sum() - groups.size() * size / 200).abs().max() < 1


def test_every_row_has_the_same_chance_even_alone_in_its_stratum():
    subsamples = Subsamples(pd.DataFrame({"kind": list("aaaaabbcde")}), 0.3)
    counts = np.bincount(np.concatenate([subsamples.draw(repeat) for repeat in range(600)]))
    np.testing.assert_allclose(counts / 600, 0.3, atol=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_a_draw_follows_the_seed_and_repeat_but_not_the_order_or_spelling(seed):
    def ids(strata, seed, repeat):
        return set(strata.index[Subsamples(strata, seed=seed).draw(repeat)])

    strata = random_strata(seed)
    others = strata.sample(frac=1, random_state=seed).replace({"a": "zebra"}).astype("category")
    assert ids(strata, 0, 0) == ids(others, 0, 0)
    assert ids(strata, 0, 1) != ids(strata, 0, 0) != ids(strata, 1, 0)


@pytest.mark.parametrize("share", [0, 0.001, 1, 2])
def test_none_or_all_of_the_rows_is_refused(share):
    with pytest.raises(ValueError, match="no subsample"):
        Subsamples(random_strata(0), share)
