"""Hive, embedded: HiveQL and UDFs inside your Python process."""

from __future__ import annotations

import os

from hivelite.functions.options import udf

__all__ = ["__version__", "get_include", "udf"]
__version__ = "0.1.0"


def get_include() -> str:
    """The folder that holds ``hivelite_udf.h``, for a C compiler's ``-I``."""
    return os.path.join(os.path.dirname(__file__), "include")


def load_ipython_extension(shell: object) -> None:
    """What ``%load_ext hivelite`` calls, to add the ``%%hive`` magic."""
    from hivelite.integrations.magic import load

    load(shell)
