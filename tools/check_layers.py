"""Check that each folder of C includes only the folders below it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORE = [
    "include",
    "base",
    "types",
    "vector",
    "rows",
    "io",
    "syntax",
    "catalog",
    "functions",
    "plan",
    "eval",
    "formats",
    "storage",
    "binder",
    "optimizer",
    "exec",
    "cluster",
    "commands",
    "engine",
]
ADAPTERS = sorted(path.name for path in (ROOT / "udf_bridge").iterdir() if path.is_dir())
INCLUDE = re.compile(r'^#include (?:"(?:(\w+)/)?[\w./]+"|<(Python)\.h>)', re.MULTILINE)


def allowed_for(path: Path) -> set[str]:
    top, folder = path.relative_to(ROOT).parts[:2]
    if top == "udf_bridge":
        return {"include", folder} | ({"Python"} if folder == "python" else set())
    if folder == "python":
        return {"include", "python", "Python", *ADAPTERS}
    return set(CORE[: CORE.index(folder) + 1])


def main() -> int:
    faults = [
        f"{path.relative_to(ROOT)}: may not have {match[0]}"
        for top in ("csrc", "udf_bridge")
        for path in sorted((ROOT / top).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp")
        for match in INCLUDE.finditer(path.read_text(encoding="utf-8"))
        if (match[1] or match[2] or "include") not in allowed_for(path)
    ]
    print("\n".join(faults) or "Every folder includes only those below it.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
