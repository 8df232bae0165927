"""hivelite on Spark: ``hive.Connection(spark=session)``, and its UDFs in Spark SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import os
    from collections.abc import Sequence

    from hivelite.connection import Connection
    from hivelite.spark.driver import Report

__all__ = ["last_stages", "register"]


def register(
    spark: Any,
    name: str,
    f: object,
    *,
    args: Sequence[object] | None = None,
    returns: object = None,
    deterministic: bool = False,
    vectorized: bool = False,
    using: Sequence[str | os.PathLike[str]] = (),
) -> None:
    """Make a function callable from Spark SQL, under hivelite's rules for NULLs and types.

    ``f`` and the options are those of ``create_function``. ``f`` may also be what follows
    ``CREATE FUNCTION ... AS``, to be found in the files ``using``. Spark must know the result's
    type in advance, from an annotation, a C signature or ``returns``.
    """
    from hivelite.spark.registration import register_function

    options = {
        "args": args,
        "returns": returns,
        "deterministic": deterministic,
        "vectorized": vectorized,
    }
    register_function(spark, name, (f, options), using)


def last_stages(connection: Connection) -> list[Report]:
    """The tasks, sizes and times of the last statement that the connection ran on Spark."""
    cluster = connection._host.cluster
    return list(cluster.reports) if cluster else []
