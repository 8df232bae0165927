"""Plain C functions, whose types come from their CFFI declarations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import _cffi_backend

from hivelite.functions.annotations import declared_type
from hivelite.functions.overload import format_signature

_DETERMINISTIC, _CALLING_THREAD = 1, 4  # As in hivelite_udf.h.
_NAMED = {"_Bool": "?", "bool": "?", "float": "f", "double": "d", "char *": "s"}
_INTEGERS = {1: "b", 2: "h", 4: "i", 8: "q"}

# A narrow parameter takes what Hive's literals are, and is checked for each row.
_PARAMETER_TYPES = {"?": "boolean", "f": "double", "d": "double", "s": "string"} | dict.fromkeys(
    "bBhHi", "int"
)
_RESULT_TYPES = _PARAMETER_TYPES | {"f": "float"}


def _code_of(name: str, ctype: Any, ffi: Any) -> str:
    """A letter for udf_bridge/native/plain.h."""
    if ctype.cname in _NAMED:
        return _NAMED[ctype.cname]
    if ctype.kind not in ("primitive", "enum") or any(
        word in ctype.cname for word in ("double", "omplex")
    ):
        raise TypeError(
            f"function {name} has the C type {ctype.cname}; "
            "only numbers, bool and char * have a Hive type"
        )
    code = _INTEGERS[ffi.sizeof(ctype)]
    return code if int(ffi.cast(ctype, -1)) < 0 else code.upper()


def pointer_to(function: Any) -> tuple[Any, Any]:
    """An FFI, and a CFFI pointer to a function that may be one of a compiled module's."""
    ffi: Any = _cffi_backend.FFI()
    if isinstance(function, ffi.CData):
        return ffi, function
    return ffi, ffi.addressof(function.__self__, function.__name__)


def describe_plain(
    name: str,
    function: Any,
    *,
    args: Sequence[object] | None = None,
    returns: object = None,
    deterministic: bool = False,
    vectorized: bool = False,
) -> tuple[object, ...]:
    ffi, function = pointer_to(function)
    ctype = ffi.typeof(function)
    if ctype.kind != "function" or ctype.ellipsis or not function:
        raise TypeError(
            f"function {name} must be a C function with fixed parameters, not {function!r}"
        )
    if vectorized:
        raise TypeError(f"{name} cannot be vectorized: only a Python function can")
    codes = "".join(_code_of(name, one, ffi) for one in (ctype.result, *ctype.args))
    signature = format_signature(
        [_PARAMETER_TYPES.get(code, "bigint") for code in codes[1:]] if args is None else args,
        declared_type(returns) or _RESULT_TYPES.get(codes[0], "bigint"),
    )
    is_callback = "calling" in repr(function)  # It is Python after all, and needs the GIL.
    flags = _DETERMINISTIC * deterministic | _CALLING_THREAD * is_callback
    return int(ffi.cast("uintptr_t", function)), codes, signature, flags
