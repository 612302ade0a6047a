"""Times the site on made-up results: its build, and the explorer's answer to a sort or a slider.

Usage: python benchmarks/site_scale.py [METHODS TISSUES]
"""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from site_browser import explorer_page

from bench.metrics.embedding.catalog import METRICS
from bench.report.build import build_site
from bench.results.schema import TABLES

CELL_TYPES = 10
REPEATS = 15

# From the event to the end of the frame that shows its result: script, style, layout and paint.
ANSWER = """async ([action, step]) => {
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  if (action === "sort") {
    document.querySelectorAll(".headings [data-layer=raw] button")[step % 13].click();
  } else {
    const slider = document.querySelector("[name=weight]");
    slider.value = (step * 37) % 100;
    slider.dispatchEvent(new Event("input"));
  }
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


def write_results(results, n_methods, n_datasets):
    """Three seeds of every metric, and values by cell type; no maps."""
    random = np.random.default_rng(0)
    methods = pd.DataFrame(
        {
            "method": ["pca", "harmony", *(f"method-{index}" for index in range(2, n_methods))],
            "method_type": np.resize(["zero-shot", "integration"], n_methods),
            "skill": random.uniform(0.3, 0.7, n_methods),
        }
    )
    labels = pd.DataFrame({"label": [f"type {index}" for index in range(CELL_TYPES)]})
    per_label = [metric.id for metric in METRICS.values() if metric.per_label]

    def crossed(rows, **columns):
        for name, values in columns.items():
            rows = rows.merge(pd.DataFrame({name: values}), how="cross")
        return rows.assign(value=random.normal(rows.get("skill", 0), 0.05, len(rows)))

    for dataset in (f"tissue-{index}" for index in range(n_datasets)):
        jobs = methods.assign(
            job=methods["method"] + dataset, method_name=methods["method"], status="ok", note=""
        ).assign(
            cpu_seconds=random.lognormal(3, 1, n_methods),
            peak_memory_mb=random.lognormal(7, 0.3, n_methods),
            device="cpu",
            fingerprint="0" * 16,
            protocol=1,
            finished=pd.Timestamp(0, tz="UTC"),
        )
        tables = {
            "jobs": jobs,
            "scores": crossed(jobs, seed=range(3), metric=list(METRICS)),
            "labels": crossed(jobs, label=labels["label"], metric=per_label),
            "composition": crossed(labels, batch=["a", "b"]).assign(cells=100),
        }
        folder = results / "embedding" / dataset
        folder.mkdir(parents=True)
        for name, rows in tables.items():
            schema = TABLES[name]
            rows = rows.assign(track="embedding", dataset=dataset)
            rows = rows.assign(**dict.fromkeys(set(schema.names) - set(rows)))
            table = pa.Table.from_pandas(rows, schema, preserve_index=False)
            pq.write_table(
                table.replace_schema_metadata(schema.metadata), folder / f"{name}.parquet"
            )


def main(n_methods=200, n_datasets=100):
    with TemporaryDirectory() as scratch:
        results, site = Path(scratch, "results"), Path(scratch, "site")
        write_results(results, n_methods, n_datasets)
        cpu, elapsed = time.process_time(), time.perf_counter()
        build_site(results, site)
        cpu, elapsed = time.process_time() - cpu, time.perf_counter() - elapsed
        print(f"{n_methods} methods × {n_datasets} tissues")
        print(f"build: {cpu:.1f} s of CPU, {elapsed:.1f} s elapsed")
        time_explorer(site)


def time_explorer(site):
    with explorer_page(site) as page:
        profiler = page.context.new_cdp_session(page)
        profiler.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_ms():
            metrics = profiler.send("Performance.getMetrics")["metrics"]
            return 1000 * next(m["value"] for m in metrics if m["name"] == "TaskDuration")

        for action in ("sort", "slider"):
            work, waits = [], []
            for step in range(REPEATS):
                # Each answer starts from the whole table, which is the slowest case.
                page.locator(".results[aria-busy=false]").wait_for()
                page.wait_for_timeout(500)
                start = cpu_ms()
                waits.append(page.evaluate(ANSWER, [action, step]))
                work.append(cpu_ms() - start)
            print(
                f"{action}: {statistics.median(work):.0f} ms of the page's CPU, "
                f"{statistics.median(waits):.0f} ms elapsed (medians of {REPEATS})"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
