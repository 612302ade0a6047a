from bench.metrics.cards import Family, Metric

FAMILIES = {"fit": Family(id="fit", name="Fit", weight=1, description="To the cell types.")}
METRICS = {
    "R2": Metric(
        id="R2",
        name="Variance explained",
        family="fit",
        description="The share of the statistic's variance that lies between cell types.",
        weakness="A toy.",
    )
}
