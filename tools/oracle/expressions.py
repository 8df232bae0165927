"""Seeded random expressions over awkward values, whose types and values must be Hive's."""

import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from .answers import same_cell, show
from .engines import HERE, Answer, open_hivelite, run_all
from .values import COLUMNS, KINDS, UNIONS, create_table

BATCH = 50  # Expressions to a SELECT, since Hive spends longer on a statement than on its rows.


def read_templates(name):
    templates = defaultdict(list)
    for line in (HERE / name).read_text().splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            templates[kind].append(line)
    return templates


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.templates = read_templates("expressions.txt")

    def operand(self, kind, depth):
        while kind in UNIONS:
            kind = self.random.choice(UNIONS[kind])
        if depth and self.templates[kind] and self.random.random() < 0.3:
            return self.fill(self.random.choice(self.templates[kind]), depth - 1)
        columns = [name for name in KINDS[kind] if name in COLUMNS]
        return self.random.choice(
            columns if columns and self.random.random() < 0.5 else KINDS[kind]
        )

    def fill(self, template, depth):
        return re.sub(r"\{(\w+)\}", lambda found: self.operand(found[1], depth), template)


def evaluate(engine, expressions):
    """An Answer of one column for each expression. A failing batch is halved to find the cause."""
    answer = engine.run(f"SELECT {', '.join(expressions)} FROM awkward")
    if not answer.error:
        return [
            Answer([column], [[row[position]] for row in answer.rows])
            for position, column in enumerate(answer.columns)
        ]
    if len(expressions) == 1:
        return [answer]
    middle = len(expressions) // 2
    return evaluate(engine, expressions[:middle]) + evaluate(engine, expressions[middle:])


def evaluate_here(hivelite, expression):
    values, types = evaluate(hivelite, [expression, f"typeof({expression})"])
    return values if values.error else Answer([("", types.rows[0][0])], values.rows)


def describe_difference(wanted, got):
    """None if they agree."""
    if wanted.error or got.error:
        if wanted.error and got.error:
            return None
        return f"hive {show(wanted)[0]}; hivelite {show(got)[0]}"
    hive_type, our_type = wanted.columns[0][1], got.columns[0][1]
    for row, ([theirs], [ours]) in enumerate(zip(wanted.rows, got.rows, strict=True)):
        if not same_cell(theirs, ours, hive_type):
            return f"row {row}: hive {theirs!r}; hivelite {ours!r}"
    return None if hive_type == our_type else f"hive {hive_type}; hivelite {our_type}"


def answer_all(hive, hivelite, expressions):
    """Yields each expression with both answers. Those that hivelite refuses go to Hive alone."""
    ours = {expression: evaluate_here(hivelite, expression) for expression in expressions}
    accepted = [expression for expression in ours if not ours[expression].error]
    batches = [accepted[start : start + BATCH] for start in range(0, len(accepted), BATCH)]
    for batch in batches + [[expression] for expression in ours if ours[expression].error]:
        for expression, wanted in zip(batch, evaluate(hive, batch), strict=True):
            yield expression, wanted, ours[expression]


def compare_expressions(hive, seed, count, matching, depth):
    generator = Generator(seed)
    templates = [
        one for some in generator.templates.values() for one in some if re.search(matching, one)
    ]
    drawn = (generator.fill(generator.random.choice(templates), depth) for _ in range(20 * count))
    expressions = list(dict.fromkeys(drawn))[:count]
    differences = 0
    hive.start_afresh()
    with tempfile.TemporaryDirectory() as folder, open_hivelite() as hivelite:
        for engine in (hive, hivelite):
            run_all(engine, [create_table(Path(folder))])
        for expression, wanted, got in answer_all(hive, hivelite, expressions):
            if difference := describe_difference(wanted, got):
                print(f"{expression}  => {difference}", flush=True)
                differences += 1
    print(f"{len(expressions) - differences} of {len(expressions)} expressions agree")
    return differences
