"""From what a user asks of `bench run crafted` to the jobs that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.contributions.own_methods import choose_selector
from bench.datasets.designs import DESIGNS
from bench.errors import BenchError, known
from bench.runner.inputs import Input
from bench.runner.run import split_by_stored
from bench.runner.task import Task
from bench.selectors.catalog import SelectorCard, selector_card, selector_cards
from bench.terminal.output import say
from bench.terminal.run import Run
from bench.terminal.run_options import RunOptions
from bench.tracks.crafted.board import crafted_boards
from bench.tracks.crafted.choosing import check_size, choose_base, known_labels
from bench.tracks.crafted.jobs import Study, refuse_mixing, tasks
from bench.tracks.crafted.plans import Plan, published_plans
from bench.tracks.crafted.protocol import (
    PUBLISHED_REPEATS,
    RANDOM,
    REPEATS,
    SELECTORS,
    SLOW_SELECTORS,
    TRACK,
    UNCRAFTED,
)
from bench.tracks.crafted.terminal import show_remarks
from bench.tracks.crafted.workload import say_workload


@dataclass(frozen=True)
class CraftedRequest:
    """The experiments that a user asks for, under the names of the command's options."""

    host: str | None
    keep: Sequence[str]
    keep_batch: str | None
    designs: Sequence[str]
    methods: Sequence[str]
    repeats: int | None
    multik: bool
    whole: bool
    compare: tuple[str, str] | None
    subsamples: int

    def __post_init__(self) -> None:
        for name in self.designs:
            known("design", name, [*DESIGNS, UNCRAFTED])
        if self.host is None and (self.keep or self.keep_batch):
            raise BenchError("--keep and --keep-batch describe a base. Name its host with --host.")
        if self.host is None and self.designs and (self.whole or self.compare):
            raise BenchError("--design needs a base. Name its host with --host.")
        if self.repeats == 0 and not self.multik:
            raise BenchError("--repeats 0 and --no-multik leave nothing to measure. Drop one.")


def run_experiments(
    request: CraftedRequest, datasets: list[str] | None, options: RunOptions
) -> None:
    named = list({card.id: card for card in map(choose_selector, request.methods)}.values())
    has_own = any(card.is_own for card in named)
    run = Run(TRACK, datasets or list(published_plans()), options, has_own_method=has_own)
    studies = {data.id: _study(data, request, named) for data in run.inputs}

    def tasks_to_store(inputs: list[Input]) -> list[Task]:
        refuse_mixing(wanted := tasks(inputs, studies), run.store)
        return wanted

    if request.host is not None:
        pending, _ = split_by_stored(tasks_to_store(run.inputs), run.store)
        for data in run.inputs:
            say_workload(data, studies[data.id], [task.job for task in pending])
    run.complete(tasks_to_store)
    # A shard has only some of the designs.
    if not options.dry_run and not options.shard:
        for board in crafted_boards(run.store.read_all()):
            if board.dataset in studies:
                show_remarks(board)


def _study(data: Input, request: CraftedRequest, named: list[SelectorCard]) -> Study:
    plan, is_own = _plan(data, request), request.host is not None
    selectors = named or [
        card
        for card in selector_cards().values()
        if "labels" not in card.sees and not (is_own and card.id in SLOW_SELECTORS)
    ]
    papers = named or list(map(selector_card, SELECTORS))
    if not (request.multik and plan.multik):
        plan = plan.model_copy(update={"multik": False})
        # The check of the base is MultiK too, so it is kept to the paper's selectors.
        papers = papers if plan.whole or plan.pairs else [c for c in papers if c.id in SELECTORS]
    # Every selector is set against random genes.
    selectors = [*(card for card in selectors if card.id != RANDOM), selector_card(RANDOM)]
    usual = REPEATS if is_own else PUBLISHED_REPEATS
    repeats = usual if request.repeats is None else request.repeats
    return Study(plan, selectors, papers, request.subsamples, repeats, request.designs)


def _plan(data: Input, request: CraftedRequest) -> Plan:
    """Checked against the cells now, so that a mistyped name starts no job."""
    data.check_has_all_genes()
    host, pair = request.host, request.compare
    if host is None and not request.whole and not pair:
        if not (plan := published_plans().get(data.id)):
            raise BenchError(f"Say what to do with {data.id}: give --host, --whole or --compare.")
        only_base = request.designs or not request.multik
        return Plan(base=plan.base, multik=plan.multik) if only_base else plan
    obs = data.read().obs
    if request.whole:
        check_size(len(obs))
    if pair:
        first, second = known_labels(obs, pair)
        pair = first, second
        if first == second:
            raise BenchError("--compare needs two different cell types.")
    base = None if host is None else choose_base(obs, host, request.keep, request.keep_batch)
    if base:
        cells = obs[base.holds(obs)]
        sizes = ", ".join(f"{name} ({(cells['label'] == name).sum():,})" for name in base.labels)
        say(f"The base of {data.id} has {len(cells):,} of its {len(obs):,} cells: {sizes}.")
        if (batches := cells["batch"][cells["label"] == base.host].nunique()) > 1:
            say(f"The host spans {batches} batches. If they differ, keep one with --keep-batch.")
    return Plan(base=base, whole=request.whole, pairs=(pair,) if pair else ())
