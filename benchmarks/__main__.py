"""Time hivelite beside its peers, check that their answers agree, and print the ratios."""

import argparse
import math
import time
import warnings
from pathlib import Path

import duckdb
import polars as pl

from benchmarks import processes, weblog
from benchmarks.engines import Engines, Rows, Run
from benchmarks.workloads import WORKLOADS

DATA = Path(__file__).resolve().parent.parent / "build" / "bench"


def log_of(rows: int, seed: int) -> Path:
    path = DATA / f"weblog-{rows}-{seed}" / "log.tsv"
    if not path.exists():
        weblog.generate(path, rows, seed)
    return path


def agree(ours: Rows, theirs: Rows) -> bool:
    def cells(rows: Rows) -> list[object]:
        return [cell for row in sorted(rows, key=lambda row: str(row[0])) for cell in row]

    return len(ours) == len(theirs) and all(
        math.isclose(a, b, rel_tol=1e-9) if isinstance(a, float) else a == b
        for a, b in zip(cells(ours), cells(theirs), strict=True)
    )


def best_seconds(runs: dict[str, Run], repeats: int) -> dict[str, float]:
    """The engines take turns, so that a slow spell of the machine falls on all of them."""
    best = dict.fromkeys(runs, math.inf)
    expected = runs["hivelite"]()
    for _ in range(repeats):
        for name, run in runs.items():
            start = time.perf_counter()
            rows = run()
            best[name] = min(best[name], time.perf_counter() - start)
            if not agree(expected, rows):
                raise SystemExit(f"{name} disagrees: {rows[:3]} against hivelite's {expected[:3]}")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="run the workloads whose names hold one of these")
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore", pl.exceptions.PolarsInefficientMapWarning)

    log = log_of(options.rows, options.seed)
    engines = Engines(log)
    print(f"{options.rows:,} rows, {log.stat().st_size / 1e6:,.0f} MB")
    print(f"DuckDB {duckdb.__version__}, Polars {pl.__version__}")
    print(f"\nseconds, best of {options.repeats:<11} hivelite   DuckDB   Polars   ratio")
    for workload in WORKLOADS:
        if options.only and not any(word in workload.__name__ for word in options.only):
            continue
        seconds = best_seconds(workload(engines), options.repeats)
        peers = [
            min((seconds[name] for name in seconds if name.startswith(peer)), default=math.inf)
            for peer in ("DuckDB", "Polars")
        ]
        figures = (
            "".join(f"{figure:9.3f}" for figure in (seconds["hivelite"], *peers))
            + f"{min(peers) / seconds['hivelite']:7.1f}x"
        )
        figures = figures.replace("infx", "   -").replace("inf", "  -")
        print(f"{workload.__name__.replace('_', ' '):28}{figures}", flush=True)
    if not options.only:
        processes.report_start_up()
        processes.report_memory(log_of(options.rows // 10, options.seed), log)


main()
