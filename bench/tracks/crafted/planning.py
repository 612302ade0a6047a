"""From what a user asks of `bench run crafted` to the jobs that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.datasets.designs import DESIGNS
from bench.errors import BenchError, unknown
from bench.runner.inputs import Input
from bench.runner.task import Task
from bench.selectors.catalog import selector_card
from bench.terminal.output import say
from bench.terminal.run import Run
from bench.terminal.run_options import RunOptions
from bench.tracks.crafted.board import crafted_boards
from bench.tracks.crafted.choosing import check_size, choose_base, known_labels
from bench.tracks.crafted.jobs import experiments_of, refuse_mixing, tasks
from bench.tracks.crafted.plans import Plan, published_plans
from bench.tracks.crafted.protocol import SELECTORS, TRACK, UNCRAFTED
from bench.tracks.crafted.terminal import show_remarks


@dataclass(frozen=True)
class Request:
    """The experiments that a user asks for, under the names of the command's options."""

    host: str | None
    keep: Sequence[str]
    keep_batch: str | None
    designs: Sequence[str]
    whole: bool
    compare: tuple[str, str] | None
    subsamples: int

    def __post_init__(self) -> None:
        for name in self.designs:
            if name not in (*DESIGNS, UNCRAFTED):
                raise unknown("design", name, [*DESIGNS, UNCRAFTED])
        if self.host is None and (self.keep or self.keep_batch):
            raise BenchError("--keep and --keep-batch describe a base. Name its host with --host.")
        if self.host is None and self.designs and (self.whole or self.compare):
            raise BenchError("--design needs a base. Name its host with --host.")


def run_experiments(
    request: Request, datasets: list[str] | None, methods: list[str] | None, options: RunOptions
) -> None:
    selectors = [selector_card(name) for name in dict.fromkeys(methods or SELECTORS)]
    run = Run(TRACK, datasets or list(published_plans()), options)
    experiments = {
        data.id: experiments_of(_plan(data, request), request.subsamples, request.designs)
        for data in run.inputs
    }

    def tasks_to_store(inputs: list[Input]) -> list[Task]:
        refuse_mixing(wanted := tasks(inputs, experiments, selectors), run.store)
        return wanted

    run.complete(tasks_to_store)
    for board in crafted_boards(run.store.read_all()) if not options.dry_run else []:
        if board.dataset in experiments:
            show_remarks(board)


def _plan(data: Input, request: Request) -> Plan:
    """Checked against the cells now, so that a mistyped name starts no job."""
    data.check_has_all_genes()
    host, pair = request.host, request.compare
    if host is None and not request.whole and not pair:
        if not (plan := published_plans().get(data.id)):
            raise BenchError(f"Say what to do with {data.id}: give --host, --whole or --compare.")
        return Plan(base=plan.base) if request.designs else plan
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
