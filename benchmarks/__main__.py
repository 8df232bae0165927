"""Time hivelite beside its peers, check that their answers agree, and print the ratios."""

import argparse
import gc
import math
import tempfile
import time
import warnings
from importlib.metadata import version
from pathlib import Path

import polars as pl

from benchmarks import growth, interfaces, processes, queries, shapes, tpc, udfs, weblog
from benchmarks.engines import PEERS, THREADS, Engines, Rows, Runs

WORKLOADS = queries.WORKLOADS | shapes.WORKLOADS | udfs.WORKLOADS | interfaces.WORKLOADS


def agree(ours: Rows, theirs: Rows) -> bool:
    def cells(rows: Rows) -> list[object]:
        return [cell for row in sorted(rows, key=lambda row: str(row[0])) for cell in row]

    return ours == theirs or (
        len(ours) == len(theirs)
        and all(
            math.isclose(a, b, rel_tol=1e-9) if isinstance(a, float) else a == b
            for a, b in zip(cells(ours), cells(theirs), strict=True)
        )
    )


def best_seconds(runs: Runs, repeats: int) -> dict[str, float]:
    """The engines take turns, so that a slow spell of the machine falls on all of them.

    A peer that takes twice as long as another is not run again.
    """
    best = dict.fromkeys(runs, math.inf)
    expected = runs["hivelite"]()
    for turn in range(repeats):
        fastest_peer = min((best[name] for name in runs if name != "hivelite"), default=0)
        for name, run in runs.items():
            if turn > 1 and name != "hivelite" and best[name] > 2 * fastest_peer:
                continue
            gc.collect()
            start = time.perf_counter()
            rows = run()
            best[name] = min(best[name], time.perf_counter() - start)
            if turn == 0 and not agree(expected, rows):
                raise SystemExit(f"{name} disagrees: {rows[:3]} against hivelite's {expected[:3]}")
            del rows
    return best


def report(title: str, seconds: dict[str, float], target: float) -> None:
    ours = seconds["hivelite"]
    peers = [
        min((seconds[name] for name in seconds if name.startswith(peer)), default=math.inf)
        for peer in PEERS
    ]
    figures = "".join(
        f"{figure:11.3f}" if figure < math.inf else " " * 11 for figure in (ours, *peers)
    )
    print(f"{title:36}{figures}{min(peers) / ours:7.1f}x{target:7.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="run the workloads whose names hold one of these")
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", type=int, default=1, help="how many files hold the log")
    parser.add_argument("--gzip", action="store_true")
    parser.add_argument("--repeats", type=int, default=4)
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    options = parser.parse_args()
    warnings.simplefilter("ignore", pl.exceptions.PolarsInefficientMapWarning)

    log = weblog.log(options.rows, options.seed, options.files, options.gzip)
    print(f"{options.rows:,} rows, {log.size() / 1e6:,.0f} MB, {THREADS} threads")
    print(", ".join(f"{peer} {version(peer)}" for peer in PEERS if peer != "SQLite"))
    headings = "".join(f"{name:>11}" for name in ("hivelite", *PEERS))
    print(f"\nseconds, best of {options.repeats:<19}{headings}   ratio  target")
    with tempfile.TemporaryDirectory() as scratch:
        others = shapes.tables(options.rows, options.seed)
        engines = Engines([log, weblog.users(options.seed), *others], Path(scratch))
        for workload, target in WORKLOADS.items():
            if not options.only or any(word in workload.__name__ for word in options.only):
                runs = workload(engines)
                runs = {"hivelite": runs["hivelite"]} if options.alone else runs
                report(
                    workload.__name__.replace("_", " "), best_seconds(runs, options.repeats), target
                )
    if not options.only or "processes" in options.only:
        processes.report_start_up()
        processes.report_threads(log)
        processes.report_memory(weblog.log(options.rows // 10, options.seed), log)
    if not options.only or "growth" in options.only:
        growth.report()
    if not options.only or "tpc" in options.only:
        for storage in ("text", "parquet"):
            tpc.main(["--storage", storage, *(["--alone"] if options.alone else [])])


if __name__ == "__main__":
    main()
