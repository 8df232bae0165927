"""Seeded random queries over small tables with NULLs and repeats, whose rows must be Hive's."""

import random
import re

from .answers import agree, print_difference
from .engines import open_hivelite, run_all
from .expressions import read_templates

SETUP = [
    *(f"CREATE TABLE {name} (a int, b int, s string)" for name in ("t", "u", "vacant")),
    "INSERT INTO t VALUES (1, 1, 'p'), (1, 1, 'p'), (1, 2, 'q'), (2, NULL, 'p'), (3, 3, NULL), "
    "(NULL, 2, 'pq'), (NULL, NULL, NULL), (4, 0, ''), (2, 5, 'q')",
    "INSERT INTO u VALUES (1, 1, 'p'), (2, 2, 'q'), (2, 3, 'q'), (3, NULL, 'p'), (NULL, 1, 'r'), "
    "(5, 4, NULL), (2, 2, 'q')",
]


def expand(grammar, chooser, kind, depth):
    choices = [one for one in grammar[kind] if depth > 0 or one != "({query})"]
    return re.sub(
        r"\{(\w+)\}",
        lambda found: expand(grammar, chooser, found[1], depth - (kind == "query")),
        chooser.choice(choices),
    )


def compare_queries(hive, seed, count, matching, depth):
    grammar, chooser = read_templates("queries.txt"), random.Random(seed)
    drawn = (expand(grammar, chooser, "top", depth) for _ in range(50 * count))
    queries = list(dict.fromkeys(sql for sql in drawn if re.search(matching, sql)))[:count]
    differences = refused = 0
    hive.start_afresh()
    with open_hivelite() as hivelite:
        for engine in (hive, hivelite):
            run_all(engine, SETUP)
        for sql in queries:
            wanted, got = hive.run(sql), hivelite.run(sql)
            if not agree(wanted, got):
                print_difference(sql, wanted, got)
                differences += 1
            elif wanted.error:
                refused += 1
    print(f"{len(queries) - differences} of {len(queries)} queries agree; both refuse {refused}")
    return differences
