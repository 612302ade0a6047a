"""Tells a user, before a run on their own base, roughly how long it will take."""

from collections.abc import Sequence

from bench.datasets.craft import host_genes
from bench.datasets.designs import DESIGNS
from bench.report.wording import counted, duration
from bench.results.schema import Job
from bench.runner.inputs import Input
from bench.terminal.output import say
from bench.tracks.crafted.jobs import Study
from bench.tracks.crafted.protocol import LARGEST_SAMPLE, SAMPLE_SHARE, SEPARATION, UNCRAFTED

# CPU seconds for 1,000 cells, on the mouse pancreas: a repeat of the mean default selector, and
# one of MultiK's subsamples.
_REPEAT_SECONDS, _SUBSAMPLE_SECONDS = 0.17, 0.08


def say_workload(data: Input, study: Study, pending: Sequence[Job]) -> None:
    if not (base := study.plan.base):
        return
    dataset = data.read()
    in_base = base.holds(dataset.obs)
    hosts = dataset.X[in_base & (dataset.obs["label"] == base.host).to_numpy(bool)]
    genes = host_genes(hosts)["region"].value_counts()
    possible = {name for name, design in DESIGNS.items() if design.size <= genes[design.region]}
    jobs = [job for job in pending if job.dataset == data.id]
    jobs = [job for job in jobs if job.design in possible | {UNCRAFTED}]

    if repeated := [job for job in jobs if job.route == SEPARATION]:
        selectors = len({job.method for job in repeated})
        designs = len({job.design for job in repeated})
        cells = min(SAMPLE_SHARE * in_base.sum(), LARGEST_SAMPLE)
        say(
            f"Separation: {counted(selectors, 'selector')} × {counted(designs, 'design')} × "
            f"{counted(study.repeats, 'repeat')}, "
            f"{_roughly(len(repeated) * study.repeats * _REPEAT_SECONDS, cells)}."
        )
    if counting := len(jobs) - len(repeated):
        time = _roughly(counting * study.subsamples * _SUBSAMPLE_SECONDS, in_base.sum())
        say(f"MultiK: {counted(counting, 'job')}, {time}.")


def _roughly(seconds_per_1000: float, cells: float) -> str:
    return f"roughly {duration(seconds_per_1000 * cells / 1000)} on one core"
