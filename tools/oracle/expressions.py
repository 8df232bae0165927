"""Seeded random expressions over awkward values, whose types and values must be Hive's."""

import json
import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from .answers import same_cell, show
from .engines import HERE, Answer, open_hivelite, run_all
from .values import COLUMNS, KINDS, UNIONS, create_table

BATCH = 50  # Expressions to a SELECT, since Hive spends longer on a statement than on its rows.

# Many of Hive's functions fail on the lazy objects of a text table, which tells us nothing.
AS_BINARY_COLUMNS = [
    "SET hive.vectorized.execution.enabled=false",
    "ALTER TABLE awkward RENAME TO awkward_text",
    "CREATE TABLE awkward ROW FORMAT SERDE "
    "'org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe' "
    "STORED AS SEQUENCEFILE AS SELECT * FROM awkward_text",
]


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


def prepare(engine, folder):
    run_all(engine, ["SET hive.local.time.zone=UTC", create_table(folder)])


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


def ask_all(hive, ours):
    """Yields each expression with Hive's answer. Those that hivelite refuses go to Hive alone."""
    accepted = [expression for expression in ours if not ours[expression].error]
    batches = [accepted[start : start + BATCH] for start in range(0, len(accepted), BATCH)]
    for batch in batches + [[expression] for expression in ours if ours[expression].error]:
        yield from zip(batch, evaluate(hive, batch), strict=True)


def write_answer(expression, answer, file):
    """One line of JSON: the expression, then its type and values, or null and the error."""
    cells = [answer.columns[0][1], [cell for [cell] in answer.rows]] if answer.columns else None
    record = [expression, *(cells or [None, show(answer)[0][3:120]])]
    print(json.dumps(record, ensure_ascii=False, separators=(",", ":")), file=file, flush=True)


def read_answers(path):
    with path.open(encoding="utf-8") as lines:
        return {
            expression: Answer([("", hive_type)], [[cell] for cell in cells])
            if hive_type
            else Answer(error=cells)
            for expression, hive_type, cells in map(json.loads, lines)
        }


def compare_expressions(hive, seed, count, matching, depth, keep):
    generator = Generator(seed)
    templates = [
        one for some in generator.templates.values() for one in some if re.search(matching, one)
    ]
    drawn = (generator.fill(generator.random.choice(templates), depth) for _ in range(20 * count))
    expressions = {}
    while len(expressions) < count and (expression := next(drawn, None)):
        expressions[expression] = None
    differences = 0
    hive.start_afresh()
    with (
        tempfile.TemporaryDirectory() as folder,
        open_hivelite() as hivelite,
        open(keep, "a", encoding="utf-8") as kept,
    ):
        for engine in (hive, hivelite):
            prepare(engine, Path(folder))
        run_all(hive, AS_BINARY_COLUMNS)
        ours = {expression: evaluate_here(hivelite, expression) for expression in expressions}
        for expression, wanted in ask_all(hive, ours):
            write_answer(expression, wanted, kept)
            if difference := describe_difference(wanted, ours[expression]):
                print(f"{expression}  => {difference}", flush=True)
                differences += 1
    print(f"{len(expressions) - differences} of {len(expressions)} expressions agree")
    return differences
