"""What a run on a user's file says to do next: add the slow methods, and get the winner."""

import json
import shlex

from bench.embedders.catalog import MethodCard, runnable_cards
from bench.report.wording import duration
from bench.results.store import Store
from bench.runner.inputs import Input
from bench.terminal.output import say
from bench.tracks.embedding.board import boards


def name_slow_methods(slow: list[MethodCard], files: list[Input]) -> None:
    say("Left out, as they are slow. Rough times on one core, for your cells:")
    for card in slow:
        assert card.slow
        seconds = sum(card.slow.cpu_seconds(data.n_cells) for data in files)
        needs = f" (needs {card.missing()})" if card.missing() else ""
        say(f"  {card.id}: {duration(seconds)}{needs}")
    say("To add one to the same results, run this command again with --method ID.")


def name_winners(store: Store, files: list[Input], methods: list[MethodCard]) -> None:
    """Of all the rows that are stored for each file, whichever run made them."""
    tables = store.read_all()
    verdicts = {name: each for board in boards(tables) for name, each in board.verdicts.items()}
    jobs = tables["jobs"].set_index(["dataset", "method"])
    for data in files:
        if not (data.source and (verdict := verdicts.get(data.id)) and verdict.best):
            continue
        job = jobs.loc[data.id, winner := verdict.best[0]]
        if job["fingerprint"] != data.fingerprint:
            continue  # These scores are of the file as it was before.
        named = {card.id: card.arguments for card in methods}.get(winner)
        named = named or json.loads(job["parameters"]).get("arguments")
        named = named or ("--method", winner if winner in runnable_cards() else "ITS_CARD.yaml")
        file, out = data.source.path, f"{data.id.lstrip('-')}-{winner}.h5ad"
        command = ["bench", "embed", file, *named, *data.source.arguments(), "--out", out]
        say(f"{data.id}: {verdict.sentence}")
        say(f"For the embedding of {job['method_name']}, run: {shlex.join(command)}")
