"""Where Hive's own jars are, and fetching them."""

from __future__ import annotations

import glob
import os
import re
import shutil
import subprocess
import tempfile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

HIVE_VERSION = "4.1.0"

# What Hive's functions need, and what users' functions expect to find beside them.
_ARTIFACTS = (
    f"org.apache.hive:hive-exec:{HIVE_VERSION}",
    "org.apache.hadoop:hadoop-client-api:3.4.1",
    "org.apache.hadoop:hadoop-client-runtime:3.4.1",
    "org.slf4j:slf4j-api:1.7.36",
    "ch.qos.reload4j:reload4j:1.2.22",
    "commons-logging:commons-logging:1.2",
    "commons-codec:commons-codec:1.15",
    "commons-io:commons-io:2.16.1",
    "org.apache.commons:commons-math3:3.6.1",
    "org.apache.commons:commons-text:1.10.0",
    "com.google.guava:guava:22.0",
    "com.google.code.gson:gson:2.9.0",
    "com.fasterxml.jackson.core:jackson-annotations:2.16.1",
    "com.fasterxml.jackson.core:jackson-core:2.16.1",
    "com.fasterxml.jackson.core:jackson-databind:2.16.1",
)
_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>hivelite</groupId><artifactId>jars</artifactId><version>0</version>
<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
<configuration><artifactItems>{}</artifactItems></configuration>
</plugin></plugins></build></project>"""
_COORDINATES = ("groupId", "artifactId", "version", "classifier")
_HADOOP_FOLDERS = ("common", "common/lib", "mapreduce")
# These would have Log4j set itself up, which is slow, and writes where the cluster's logs go.
_LOG_BINDING = re.compile(r"log4j-slf4j|slf4j-(log4j|reload4j)")


class JavaSetupError(Exception):
    """Something that Java UDFs need is missing. The message says what to do."""


def user_folder(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "hivelite", "java")


def _installed_folder() -> str:
    return os.path.join(user_folder("XDG_DATA_HOME", "~/.local/share"), f"hive-{HIVE_VERSION}")


def _jars_in(entries: Iterable[str]) -> list[str]:
    jars = []
    for entry in entries:
        path = os.path.abspath(entry.removesuffix("*"))
        jars += sorted(glob.glob(f"{glob.escape(path)}/*.jar")) if os.path.isdir(path) else [path]
    return [
        jar for jar in jars if os.path.isfile(jar) and not _LOG_BINDING.match(os.path.basename(jar))
    ]


def _has(jars: list[str], *prefixes: str) -> bool:
    return any(os.path.basename(jar).startswith(prefixes) for jar in jars)


def find_hive_jars(classpath: str | None = None) -> tuple[str, ...]:
    """From the setting hivelite.java.classpath, or else HIVE_HOME, or else `install_hive_jars`."""
    hive, hadoop = os.environ.get("HIVE_HOME"), os.environ.get("HADOOP_HOME")
    if classpath:
        jars = _jars_in(filter(None, classpath.split(os.pathsep)))
        source, remedy = "the setting hivelite.java.classpath", "add it there"
    elif hive:
        shared = [f"{hadoop}/share/hadoop/{name}" for name in _HADOOP_FOLDERS if hadoop]
        jars = _jars_in([f"{hive}/lib", f"{hive}/auxlib", *shared])
        source = f"HIVE_HOME ({hive})"
        remedy = "set HIVE_HOME and HADOOP_HOME, or unset HIVE_HOME and run `hivelite java install`"
    elif jars := _jars_in([_installed_folder()]):
        source, remedy = _installed_folder(), "run `hivelite java install`"
    else:
        raise JavaSetupError(
            "Hive's jars are not installed: run `hivelite java install`, or set HIVE_HOME"
        )
    for needed in (("hive-exec",), ("hadoop-common", "hadoop-client-api")):
        if not _has(jars, *needed):
            raise JavaSetupError(f"{source} has no {needed[0]} jar: {remedy}")
    return tuple(jars)


def _pom_item(artifact: str) -> str:
    parts = zip(_COORDINATES, artifact.split(":"), strict=False)
    return (
        f"<artifactItem>{''.join(f'<{tag}>{part}</{tag}>' for tag, part in parts)}</artifactItem>"
    )


def fetch(artifacts: Iterable[str], folder: str) -> None:
    """Makes `folder` hold just the jars named as group:artifact:version, or leaves it as it was."""
    maven = shutil.which("mvn")
    if not maven:
        raise JavaSetupError(
            "Maven, which fetches the jars, is not on the PATH: install it (apt install maven)"
        )
    os.makedirs(os.path.dirname(folder), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(folder)) as work:
        with open(f"{work}/pom.xml", "w") as pom:
            pom.write(_POM.format("".join(map(_pom_item, artifacts))))
        command = [maven, "--batch-mode", "--quiet", "dependency:copy", "-DoutputDirectory=jars"]
        done = subprocess.run(command, cwd=work, capture_output=True, text=True)
        if done.returncode:
            raise JavaSetupError(f"Maven could not fetch the jars:\n{done.stdout}{done.stderr}")
        if os.path.exists(folder):
            os.rename(folder, f"{work}/replaced")
        os.rename(f"{work}/jars", folder)


def install_hive_jars() -> tuple[str, ...]:
    """Fetches them, unless they are all there."""
    folder = _installed_folder()
    names = ("{1}-{2}.jar".format(*artifact.split(":")) for artifact in _ARTIFACTS)
    if not all(os.path.exists(os.path.join(folder, name)) for name in names):
        fetch(_ARTIFACTS, folder)
    return tuple(_jars_in([folder]))
