"""Which embedding is best on one dataset, and is its lead real?

    halves    an embedding's scores on random halves of the cells
    verdict   from those and the whole data's scores to standings
    reasons   the sentence that says who beats whom, and by what
    tables    a verdict in the terminal
    figure    a verdict as a figure

`compare` does all of this for a user's AnnData. `entries` reads what they ask for, `work` makes and
scores it with the `controls`, and `result` is what they get. Those and `halves` need the scientific
stack, and the others don't.
"""
