"""The constants that stored scores are bound to."""

TRACK = "crafted"

# Raised with any change that moves a score, so that old and new are never ranked together.
PROTOCOL_VERSION = 1

SEED = 0
N_GENES = 2_000
SUBSAMPLES = 25

# The `route` of the jobs that measure separation. Those of MultiK and DiProPerm have none.
SEPARATION = "separation"
# Each repeat crafts its own sample of the base's cells.
REPEATS, PUBLISHED_REPEATS = 5, 3
SAMPLE_SHARE, LARGEST_SAMPLE = 0.8, 5_000

PAPERS_SELECTORS = (
    *("seurat-vst", "seurat-disp", "scry", "hippo"),
    *("gof-pp", "gof-qq", "gof-wdist-mean", "gof-wdist-med"),
)
RANDOM, ALL_GENES = "random", "all"
SELECTORS = (*PAPERS_SELECTORS, RANDOM)
# These take longer than all the others together, so a user's own base gets them only by name.
SLOW_SELECTORS = ("anticor", "dubstepr", "scpnmf", "scsegindex")

# Two experiments that craft nothing: MultiK on the base, and on all of the dataset's cells.
UNCRAFTED, WHOLE = "uncrafted", "whole"

# A weak and a strong design, from the one region that nearly any host can supply.
MAPPED = ("sparse-poisson-50", "sparse-poisson-600")
