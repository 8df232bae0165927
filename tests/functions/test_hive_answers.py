"""Replays what Hive answered for some random expressions; see docs/oracle.rst."""

from pathlib import Path

from oracle.engines import open_hivelite
from oracle.expressions import describe_difference, evaluate_here, prepare, read_answers


def test_random_expressions(tmp_path):
    answers = read_answers(Path(__file__).with_name("hive_answers.jsonl"))
    with open_hivelite() as hivelite:
        prepare(hivelite, tmp_path)
        differences = [
            f"{expression} => {difference}"
            for expression, wanted in answers.items()
            if (difference := describe_difference(wanted, evaluate_here(hivelite, expression)))
        ]
    assert answers
    assert not differences
