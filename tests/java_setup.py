"""Fetches Hive's jars and its JDBC driver into build/java, and builds tests/java/udfs there."""

import fcntl
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hivelite.java.jars import fetch

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "build" / "java"
UDF_JAR = FOLDER / "udfs.jar"
JDBC_FOLDER = FOLDER / "jdbc"
ENVIRONMENT = {"XDG_DATA_HOME": str(FOLDER), "XDG_CACHE_HOME": str(FOLDER), "HIVE_HOME": ""}


def run_hivelite_java(action):
    command = [sys.executable, "-m", "hivelite", "java", action]
    return subprocess.check_output(command, env=os.environ | ENVIRONMENT, text=True).strip()


def build_jar(jar, sources, classpath):
    with tempfile.TemporaryDirectory() as classes:
        options = ["-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-classpath", classpath]
        subprocess.run(["javac", *options, "-d", classes, *sources], check=True)
        subprocess.run(["jar", "--create", "--file", jar, "-C", classes, "."], check=True)


def prepare():
    """Does only what is not done yet. Several processes may call it at once."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with open(FOLDER / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run_hivelite_java("install")
        if not JDBC_FOLDER.exists():
            fetch(["org.apache.hive:hive-jdbc:4.1.0:standalone"], str(JDBC_FOLDER))
        sources = sorted((ROOT / "tests" / "java" / "udfs").rglob("*.java"))
        newest = max(source.stat().st_mtime for source in sources)
        if not UDF_JAR.exists() or UDF_JAR.stat().st_mtime < newest:
            build_jar(UDF_JAR, sources, run_hivelite_java("classpath"))


if __name__ == "__main__":
    prepare()
