"""What a registered function does with the arrays that Spark gives it."""

import contextlib
from collections.abc import Iterator

import pyarrow as pa
import pytest

from hivelite import exc
from hivelite.spark.baggage import pack
from hivelite.spark.caller import Caller, Recipe


def calling(function, paths=()):
    class_name = function if isinstance(function, str) else None
    baggage = pack(paths, {} if class_name else {"f": (function, {})})
    return contextlib.closing(Caller(Recipe("f", baggage, class_name, list(paths), "UTC")))


def test_a_class_has_one_instance_for_all_batches(tmp_path):
    class Count:
        seen = 0

        def evaluate(self, value: int) -> int:
            self.seen += 1
            return self.seen

        def close(self):
            (tmp_path / "closed").write_text(str(self.seen))

    with calling(Count) as caller:
        assert caller.call([pa.array([5, None])]).to_pylist() == [1, None]
        assert caller.call([pa.array([5])]).to_pylist() == [2]
    assert (tmp_path / "closed").read_text() == "2"


def test_a_value_that_does_not_fit_is_an_error():
    def wrong(value: int) -> int:
        return "one"

    with calling(wrong) as caller, pytest.raises(exc.ExecutionError, match="gave a bad value"):
        caller.call([pa.array([1])])


def test_a_table_function_gives_a_list_for_each_row():
    def upto(count: int) -> Iterator[int]:
        yield from range(count)

    with calling(upto) as caller:
        lists = caller.call_table([pa.array([0, 2, None, 1])], pa.struct([("n", pa.int64())]))
    assert lists.to_pylist() == [[], [{"n": 0}, {"n": 1}], [], [{"n": 0}]]


def test_a_function_of_a_shared_object(compile_c):
    library = compile_c(
        "mine",
        """
        #include <hivelite_udf.h>
        static int row(HlUdfCall *call, size_t i) {
            ((int64_t *)call->result->values)[i] = -((const int64_t *)call->arguments[0].values)[i];
            return HL_UDF_OK;
        }
        HL_UDF(negate, .signature = "(bigint) -> bigint", .row = row);
        """,
    )
    with calling("mine.negate", [str(library)]) as caller:
        assert "f(bigint) -> bigint" in caller.describe()
        assert caller.call([pa.array([1, None], pa.int8())]).to_pylist() == [-1, None]
