from bench.terminal.run_options import RunOptions, with_run_options


@with_run_options
def toy(options: RunOptions, dataset: list[str]) -> None:
    """Compare statistics of a cell's counts."""
    from bench.tracks.toy.jobs import tasks

    from bench.terminal.run import Run

    Run("toy", dataset, options).complete(tasks)
