"""A function that one process creates from a jar on HDFS, and another calls."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hivelite import hive

CREATE = (
    'create function myfunc as "org.example.MyUDF" '
    'using jar "hdfs:///user/hive/warehouse/hiveudf-1.0-SNAPSHOT.jar"'
)

LATER = """
import sys
from hivelite import hive

cursor = hive.Connection(warehouse=sys.argv[1]).cursor()
for query in ("SHOW FUNCTIONS LIKE '*myfunc*'", 'select myfunc("abc")'):
    cursor.execute(query)
    print(*cursor.fetchone())
"""


def test_a_new_process_finds_and_calls_it(tmp_path):
    jar = tmp_path / "hiveudf-1.0-SNAPSHOT.jar"
    with zipfile.ZipFile(jar, "w") as archive:
        archive.write(Path(__file__).parent / "org" / "example.py", "org/example.py")

    with hive.Connection(warehouse=tmp_path / "warehouse") as connection:
        cursor = connection.cursor()
        cursor.execute(f"dfs -put {jar} hdfs:///user/hive/warehouse/hiveudf-1.0-SNAPSHOT.jar")
        cursor.execute(CREATE)
    jar.unlink()

    printed = subprocess.check_output(
        [sys.executable, "-c", LATER, tmp_path / "warehouse"], text=True
    )
    assert printed.splitlines() == ["default.myfunc", "abc:HelloWorld"]
