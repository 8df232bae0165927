import java_setup
import pytest


@pytest.fixture(scope="session")
def _prepared():
    java_setup.prepare()


@pytest.fixture(autouse=True)
def _hive_jars(_prepared, monkeypatch):
    for name, value in java_setup.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def java(sql):
    """Creates functions from the classes of tests/java/udfs."""

    def create(**classes):
        sql(f"ADD JAR {java_setup.UDF_JAR}")
        for name, class_name in classes.items():
            sql(f"CREATE TEMPORARY FUNCTION {name} AS 'org.example.{class_name}'")

    return create
