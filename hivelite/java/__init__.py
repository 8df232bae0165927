"""Java UDFs: finding Hive's jars, and the JVM that runs functions. See udf_bridge/java."""

from __future__ import annotations

import os
import struct

from hivelite.java.jars import JavaSetupError, find_hive_jars
from hivelite.java.jvm import Jvm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hivelite.functions.definition import Definition

__all__ = ["JavaSetupError", "define_java"]

_COUNT = struct.Struct("=I")


def _pack(text: str) -> bytes:
    encoded = os.fsencode(text)
    return _COUNT.pack(len(encoded)) + encoded


def define_java(
    name: str, class_name: str, resources: list[str], resource: str, hive_classpath: str | None
) -> Definition:
    """Of a class in Hive's own jars, or else in the resources, which are searched in order."""
    jars = [path for path in resources if path.endswith((".jar", ".zip")) or os.path.isdir(path)]
    try:
        jvm = Jvm.for_jars(find_hive_jars(hive_classpath))
        jvm.revive()
    except JavaSetupError as error:
        raise NotImplementedError(f"{class_name} is a Java class, but {error}") from None
    identity = b"".join([_pack(name), _pack(class_name), _COUNT.pack(len(jars)), *map(_pack, jars)])
    reply = jvm.ask(b"d" + identity + _COUNT.pack(0))
    kind, flags, summary = reply[0], reply[1], reply[2 + _COUNT.size :].decode()
    details = kind, flags, summary or None, identity, jvm.address, jvm
    return (("java", details),), "Java", os.fsencode(resource), None
