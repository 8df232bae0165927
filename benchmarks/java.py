"""Time a Java UDF beside local Spark running the same jar, and the first call of a new process.

It needs `hivelite java install`, a JDK, and pyspark.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

from benchmarks import weblog
from benchmarks.__main__ import best_seconds
from benchmarks.engines import THREADS, table_statement
from hivelite import hive
from hivelite.java.jars import find_hive_jars

SOURCE = Path(__file__).parent.parent / "tests" / "java" / "udfs" / "udf" / "lower.java"
QUERY = "SELECT max(my_lower(url)) FROM {}"

FIRST_CALL = """
import sys, time
start = time.perf_counter()
from hivelite import hive
cursor = hive.Connection(warehouse=":temp:").cursor()
cursor.execute(sys.argv[1])
cursor.execute("SELECT my_lower('ABC')")
assert cursor.fetchall() == [("abc",)]
print(time.perf_counter() - start)
"""


def build_jar(folder: str) -> str:
    """Gives the statement that creates its function."""
    classpath = os.pathsep.join(find_hive_jars())
    compiler = ["javac", "-Xlint:none", "-proc:none", "-cp", classpath, "-d", folder, SOURCE]
    subprocess.run(compiler, check=True, capture_output=True)
    subprocess.run(["jar", "--create", "--file", "lower.jar", "udf"], check=True, cwd=folder)
    return f"CREATE TEMPORARY FUNCTION my_lower AS 'udf.lower' USING JAR '{folder}/lower.jar'"


def report_first_call(create: str, runs: int = 9) -> None:
    command = [sys.executable, "-c", FIRST_CALL, create]
    seconds = statistics.median(float(subprocess.check_output(command)) for _ in range(runs))
    print(f"import, start the JVM, first call: {seconds:.2f} s, median of {runs} (target 1.5 s)")


def start_spark(folder: str) -> SparkSession:
    spark = (
        SparkSession.builder.master(f"local[{THREADS}]")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.extraJavaOptions", f"-Dderby.system.home={folder}")
        .config("spark.sql.warehouse.dir", f"{folder}/spark")
        .enableHiveSupport()
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("ERROR")
    return spark


def report_rows(create: str, log: weblog.Table, folder: str, repeats: int) -> None:
    """Spark reads text both with Hive's SerDe and with its own reader, and the faster counts."""
    spark = start_spark(folder)
    columns = ", ".join(f"{name} {kind}" for name, kind in log.columns.items())
    with hive.Connection(warehouse=f"{folder}/hivelite") as connection:
        cursor = connection.cursor()
        for statement in (create, table_statement(log)):
            cursor.execute(statement)
            spark.sql(statement)
        cursor.execute("CREATE TABLE columnar STORED AS PARQUET AS SELECT url FROM logs")
        spark.read.parquet(f"{connection.warehouse}/columnar").createTempView("columnar")
        spark.read.csv(str(log.folder), columns, sep="\t", quote="").createTempView("native")

        def ours(table: str):
            return lambda: cursor.execute(QUERY.format(table)) or cursor.fetchall()

        def theirs(table: str):
            return lambda: [tuple(row) for row in spark.sql(QUERY.format(table)).collect()]

        print(f"seconds, best of {repeats:<3} hivelite  Spark {spark.version}   ratio  target")
        for title, tables in {"text": ["logs", "native"], "Parquet": ["columnar"]}.items():
            runs = {"hivelite": ours(tables[0])} | {table: theirs(table) for table in tables}
            seconds = best_seconds(runs, repeats)
            own, peer = seconds.pop("hivelite"), min(seconds.values())
            print(f"{title:20}{own:9.3f}{peer:13.3f}{peer / own:7.1f}x    2.0x", flush=True)
    spark.stop()


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--repeats", type=int, default=6)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        create = build_jar(folder)
        report_first_call(create)
        print(f"\n{options.rows:,} rows, {THREADS} threads: {QUERY.format('logs')}")
        report_rows(create, weblog.log(options.rows, seed=1), folder, options.repeats)


if __name__ == "__main__":
    main()
