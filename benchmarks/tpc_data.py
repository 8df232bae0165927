"""The tables and queries of TPC-H and TPC-DS, from the generators that DuckDB publishes."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import duckdb

# The generators need an older DuckDB than the peer, so `make bench` installs them apart.
GENERATOR_PACKAGES = Path(__file__).resolve().parent.parent / "build" / "tpc-generators"
GENERATORS = {"tpch": "dbgen", "tpcds": "dsdgen"}
HIVE_TYPES = {"INTEGER": "INT", "VARCHAR": "STRING"}
COPY_OPTIONS = {
    "text": "FORMAT csv, DELIMITER '|', QUOTE '', ESCAPE '', NULLSTR '\\N', HEADER false",
    "parquet": "FORMAT parquet",
}
STORAGE = {"text": "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'", "parquet": "STORED AS PARQUET"}


@dataclass
class Suite:
    folder: Path
    tables: dict[str, dict[str, str]]  # Each one's columns, with DuckDB's names for their types.
    queries: list[str]  # In DuckDB's dialect.

    def hive_statement(self, table: str, storage: str) -> str:
        columns = ", ".join(
            f"{name} {HIVE_TYPES.get(kind, kind)}" for name, kind in self.tables[table].items()
        )
        return (
            f"CREATE EXTERNAL TABLE {table} ({columns}) {STORAGE[storage]} "
            f"LOCATION '{self.folder / storage / table}'"
        )

    def duckdb_statement(self, table: str, storage: str) -> str:
        path = self.folder / storage / table / "data"
        source = (
            f"read_parquet('{path}')"
            if storage == "parquet"
            else f"read_csv('{path}', columns={self.tables[table]}, delim='|', quote='', "
            "escape='', header=false, nullstr='\\N', auto_detect=false)"
        )
        return f"CREATE VIEW {table} AS FROM {source}"


def generate(name: str, scale: float, folder: Path) -> None:
    extension = files(f"duckdb_extension_{name}") / "extensions" / f"v{duckdb.__version__}"
    with duckdb.connect() as generator:
        generator.load_extension(str(extension / f"{name}.duckdb_extension"))
        generator.execute(f"CALL {GENERATORS[name]}(sf={scale})")
        tables = {
            table: {row[0]: row[1] for row in generator.execute(f"DESCRIBE {table}").fetchall()}
            for (table,) in generator.execute("SHOW TABLES").fetchall()
        }
        for storage, options in COPY_OPTIONS.items():
            for table in tables:
                (folder / storage / table).mkdir(parents=True)
                generator.execute(
                    f"COPY {table} TO '{folder / storage / table / 'data'}' ({options})"
                )
        queries = generator.execute(f"SELECT query FROM {name}_queries() ORDER BY query_nr")
        contents = {"tables": tables, "queries": [query for (query,) in queries.fetchall()]}
    (folder / "suite.json").write_text(json.dumps(contents))


def load_suite(name: str, scale: float, root: Path) -> Suite:
    """Generates the files the first time."""
    folder = root.resolve() / f"{name}-{scale:g}"
    if not (folder / "suite.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        environment = os.environ | {"PYTHONPATH": str(GENERATOR_PACKAGES)}
        command = [sys.executable, "-m", __name__, name, str(scale), folder]
        subprocess.run(command, env=environment, check=True)
    return Suite(folder, **json.loads((folder / "suite.json").read_text()))


if __name__ == "__main__":
    generate(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]))
