from functools import partial

import numpy as np
import pandas as pd

from bench.results.schema import Job, Outcome
from bench.runner.identity import identity
from bench.runner.task import Task

PROTOCOL_VERSION = 1
STATISTICS = {"depth": lambda x: x.sum(axis=1), "detected": lambda x: (x > 0).sum(axis=1)}


def tasks(inputs):
    return [_task(data, method) for data in inputs for method in STATISTICS]


def _task(data, method):
    job = Job(
        job=identity(data=data.fingerprint, method=method, protocol=PROTOCOL_VERSION),
        track="toy",
        dataset=data.id,
        method=method,
        method_name=method.capitalize(),
        method_type="statistic",
        fingerprint=data.fingerprint,
        protocol=PROTOCOL_VERSION,
        parameters="{}",
    )
    return Task(job, data.prepare, partial(compute, data, method), (0,), ("R2",), group="toy")


def compute(data, method, threads):
    cells = data.load()
    values = pd.Series(np.ravel(STATISTICS[method](cells.X)), cells.obs_names, float)
    explained = values.groupby(cells.obs["label"], observed=True).transform("mean").var()
    score = {"seed": 0, "metric": "R2", "value": explained / values.var(), "status": "ok"}
    return Outcome({"scores": pd.DataFrame([score | {"note": ""}])})
