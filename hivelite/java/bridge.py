"""The Java side of the adapter, which ships as source and is compiled where it is first used.

So building hivelite needs no JDK, and the bridge always matches the Hive that it runs on.
"""

from __future__ import annotations

import glob
import hashlib
import os
import shutil
import subprocess
import tempfile
import zipfile

from hivelite.java.jars import JavaSetupError, user_folder

_SOURCES = os.path.join(os.path.dirname(__file__), "sources")
_INSTALL_JAVA = "install JDK 17 or later (apt install default-jdk-headless), or set JAVA_HOME"
# Hive reaches into these, and its own scripts open them too.
_OPENED = (
    "io",
    "lang",
    "lang.reflect",
    "net",
    "nio",
    "util",
    "util.concurrent",
    "util.concurrent.atomic",
    "util.regex",
)


def _find_java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=(home and os.path.join(home, "bin")) or None)
    if not java:
        place = f"JAVA_HOME ({home})" if home else "the PATH"
        raise JavaSetupError(f"there is no JVM in {place}: {_INSTALL_JAVA}")
    return os.path.realpath(java)


def _compile(java: str, jars: tuple[str, ...], sources: list[str], target: str) -> None:
    os.makedirs(os.path.dirname(target), mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(target)) as work:
        compiler = [java, "-XX:TieredStopAtLevel=1", "-m", "jdk.compiler/com.sun.tools.javac.Main"]
        # Inline concatenation spares the JVM from generating code for it at each start.
        options = ["-source", "17", "-target", "17", "-proc:none", "-XDstringConcat=inline"]
        done = subprocess.run(
            [*compiler, *options, "-cp", os.pathsep.join(jars), "-d", work, *sources],
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise JavaSetupError(
                f"{java} cannot compile the bridge to Hive's jars: {_INSTALL_JAVA}. It said:\n"
                + (done.stdout + done.stderr)[:1000]
            )
        with zipfile.ZipFile(f"{work}/bridge.jar", "w") as jar:
            for compiled in glob.glob("hivelite/*.class", root_dir=work):
                jar.write(f"{work}/{compiled}", compiled)
        os.replace(f"{work}/bridge.jar", target)


def _find_bridge(java: str, jars: tuple[str, ...]) -> str:
    """Compiles it, unless the cache has it."""
    sources = sorted(glob.glob(f"{glob.escape(_SOURCES)}/*.java"))
    digest = hashlib.sha256(repr([(one, os.path.getmtime(one)) for one in (java, *jars)]).encode())
    for source in sources:
        with open(source, "rb") as file:
            digest.update(file.read())
    bridge = f"{user_folder('XDG_CACHE_HOME', '~/.cache')}/bridge-{digest.hexdigest()[:24]}.jar"
    if not os.path.exists(bridge):
        _compile(java, jars, sources, bridge)
    return bridge


def _launch(java: str, bridge: str, jars: tuple[str, ...]) -> list[str]:
    return [
        java,
        *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in _OPENED),
        "-XX:+UseParallelGC",
        "-XX:-UsePerfData",
        "-XX:-OmitStackTraceInFastThrow",
        "-Xlog:cds*=off",
        "-Dfile.encoding=UTF-8",
        "-cp",
        os.pathsep.join([bridge, *jars]),
    ]


def jvm_command(jars: tuple[str, ...]) -> list[str]:
    java = _find_java()
    bridge = _find_bridge(java, jars)
    archive = [f"-XX:SharedArchiveFile={bridge}.jsa"] if os.path.exists(f"{bridge}.jsa") else []
    return [*_launch(java, bridge, jars), *archive, "hivelite.Main"]


def prepare_bridge(jars: tuple[str, ...]) -> None:
    """Compiles it, and archives the classes that it loads, which halves the JVM's start."""
    java = _find_java()
    bridge = _find_bridge(java, jars)
    if os.path.exists(f"{bridge}.jsa"):
        return
    for stale in glob.glob(f"{glob.escape(os.path.dirname(bridge))}/*.jsa"):
        os.remove(stale)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(bridge)) as work:
        rehearsal = [f"-XX:ArchiveClassesAtExit={work}/classes", "hivelite.Rehearsal"]
        subprocess.run([*_launch(java, bridge, jars), *rehearsal], capture_output=True)
        if os.path.exists(f"{work}/classes"):  # Not every JVM can make one.
            os.replace(f"{work}/classes", f"{bridge}.jsa")
