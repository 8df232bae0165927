"""Runs tutorial.hql twice: with `udf.lower` in Python, and with it in C."""

import os
import subprocess
import tempfile
from pathlib import Path

import hivelite
from hivelite import hive


def run_tutorial(udf: Path) -> None:
    with hive.Connection(warehouse=":temp:") as connection:
        cursor = connection.cursor()
        for statement in (
            Path("tutorial.hql").read_text().replace("${udf}", f"'{udf}'").splitlines()
        ):
            print("hive>", statement)
            cursor.execute(statement)
            for row in cursor if cursor.description else []:
                print(*row, sep="\t")


def main() -> None:
    os.chdir(Path(__file__).parent)
    print("-- With the UDF in Python")
    run_tutorial(Path("udf.py"))

    print("\n-- With the UDF in C")
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "udf.so")
        include = f"-I{hivelite.get_include()}"
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", include, "udf.c", "-o", library], check=True
        )
        run_tutorial(library)


if __name__ == "__main__":
    main()
