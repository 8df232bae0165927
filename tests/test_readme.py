"""The README's examples run as they stand, and the documentation's links lead somewhere."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.rst"


def test_the_examples_run(hive_warehouse):
    names = {}
    for block in re.findall(r":: python\n((?:\n|    .*\n)+)", README.read_text()):
        exec(textwrap.dedent(block), names)
    names["connection"].close()
    names["test_totals"](hive_warehouse)


def test_every_page_is_listed_and_every_link_holds():
    pages = set(ROOT.glob("docs/*.rst"))
    for page in (README, *pages):
        targets = re.findall(r"<([\w./]+\.rst)(?:#[\w-]+)?>`_", page.read_text())
        linked = {(page.parent / target).resolve() for target in targets}
        assert linked == pages if page == README else linked <= {README, *pages}, page
