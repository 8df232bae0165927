"""Hive, embedded: HiveQL and UDFs inside your Python process."""

from __future__ import annotations

import os

from hivelite.functions.options import udf

__all__ = ["__version__", "get_include", "udf"]
__version__ = "0.1.0"


def get_include() -> str:
    """The folder that holds ``hivelite_udf.h``, for a C compiler's ``-I``."""
    return os.path.join(os.path.dirname(__file__), "include")
