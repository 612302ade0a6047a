"""From values to ranks, intervals and verdicts. It knows no track, dataset or metric.

An *entry* is what is ranked, and a *unit* is one contest between entries: a dataset, a design or
a repeat. Every table here is indexed by unit and entry, in that order, or else by entry alone.

    ranks        entries' ranks on each metric within a unit, and who is in the field
    families     from those to a rank for each family of metrics, and one weighted aggregate
    means        each entry's mean over units, with its position and interval
    leads        a verdict on paired differences over units
    tiers        a whole board: standings, who is tied with the best, and how well the order repeats
    subsamples   the seeded, stratified draws that repeats are scored on
    repeats      standings and verdicts where the units are subsamples of the same data
"""
