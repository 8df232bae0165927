"""A Spark cluster on this machine: separate executor processes, on loopback only."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pyspark
from pyspark.sql import SparkSession

# Short jobs end before the optimizing compiler pays for itself.
_QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@contextlib.contextmanager
def local_cluster(executor_count=2, is_brief=True, **settings):
    """Gives a session whose executors have one core each, and stops all that it started."""
    with tempfile.TemporaryDirectory(prefix="spark-", ignore_cleanup_errors=True) as home:
        # Workers write under SPARK_HOME.
        for entry in Path(pyspark.__file__).parent.iterdir():
            Path(home, entry.name).symlink_to(entry)
        options = _QUICK_JVM if is_brief else ""
        environment = {
            "SPARK_HOME": home,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_DIRS": home,
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": sys.executable,
        }
        settings = {
            "spark.master": f"local-cluster[{executor_count},1,1024]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.log.level": "OFF",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.extraJavaOptions": options,
            "spark.executor.extraJavaOptions": options,
            "spark.default.parallelism": executor_count,
            "spark.sql.shuffle.partitions": executor_count,
            "spark.sql.warehouse.dir": f"{home}/spark-warehouse",
            "spark.locality.wait": "0",
            "spark.shuffle.io.maxRetries": "0",
        } | settings
        with mock.patch.dict(os.environ, environment):
            session = SparkSession.builder.config(map=settings).getOrCreate()
        try:
            yield session
        finally:
            _stop(session)


def _stop(session):
    gateway = session.sparkContext._gateway
    session.stop()
    gateway.shutdown()
    gateway.proc.communicate()  # The JVM exits when its input ends.
    pyspark.SparkContext._gateway = pyspark.SparkContext._jvm = None
