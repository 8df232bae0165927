"""Files as people save them: the clean file's rows, or a message that names the cause."""

import io
import zipfile
from pathlib import Path

import pytest

from hivelite import exc

SERDE = "(n STRING, s STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.{}'"
COMMAS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
READERS = {
    "delimited": (f"(n STRING, s STRING) {COMMAS}", "1,é\n2,b\n"),
    "multiple": (
        SERDE.format("MultiDelimitSerDe") + " WITH SERDEPROPERTIES ('field.delim' = '||')",
        "1||é\n2||b\n",
    ),
    "csv": (SERDE.format("OpenCSVSerde"), '"1","é"\n2,"b"\n'),
    "regex": (
        SERDE.format("RegexSerDe") + " WITH SERDEPROPERTIES ('input.regex' = '(.) (.)')",
        "1 é\n2 b\n",
    ),
    "json": (SERDE.format("JsonSerDe"), '{"n":"1","s":"é"}\n{"n":"2","s":"b"}\n'),
}
ROWS = [("1", "é"), ("2", "b")]
SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("reader", READERS)
def test_line_ends_and_marks_change_nothing(read, folder, reader, saving):
    for name in ("_SUCCESS", ".DS_Store", ".rows.crc"):
        (folder / name).write_bytes(b"\0junk")
    definition, text = READERS[reader]
    assert read(SAVINGS[saving](text).encode(), definition) == ROWS


@pytest.mark.parametrize("encoding", ["UTF-16", "UTF-16LE", "UTF-16BE"])
@pytest.mark.parametrize("reader", READERS)
def test_utf16_must_be_declared(sql, read, reader, encoding):
    definition, text = READERS[reader]
    with pytest.raises(exc.OperationalError, match=f"rows is encoded in {encoding};"):
        read(text.encode(encoding), definition)
    sql(f"ALTER TABLE t SET SERDEPROPERTIES ('serialization.encoding' = '{encoding}')")
    assert sql("SELECT * FROM t") == ROWS


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("INT", "name,x\na,1\n", r"line 1, column x \(int\): 'x'.*skip.header.line.count'='1'"),
        ("INT", "a;1\n", r"FIELDS TERMINATED BY '\\073'"),
        ("INT", "a\t1\n", r"FIELDS TERMINATED BY '\\t'"),
        ("INT", 'a,1\n"b","2"\n', "line 2.*OpenCSVSerde"),
        ("INT", "a,1\n\n", "line 2.*The line is blank"),
        ("INT", "a,1\nb,Total\n", "skip.footer.line.count"),
        ("INT", "Lee,Ann 2,1\n", "3 fields for 2 columns"),
        ("INT", "a, 1\n", "padded with spaces"),
        ("INT", "a,1\nb,N/A\nc,N/A\n", "^2 values were.*NULL DEFINED AS 'N/A'"),
        ("INT", "a,3000000000\n", "does not fit the type"),
        ("DOUBLE", "a,$1.50\n", "no thousands separator, decimal comma or unit"),
        ("DATE", "a,05/01/2024\n", "spelled yyyy-MM-dd"),
        ("TIMESTAMP", "a,1704450030\n", "timestamp.formats"),
        ("BOOLEAN", "a1,yes\n", "spelled true or false"),
    ],
)
def test_one_warning_says_why_values_are_null(read, kind, text, message):
    with pytest.warns(exc.HiveWarning, match=message) as issued:
        rows = read(text.encode(), f"(name STRING, x {kind}) {COMMAS}")
    assert len(issued) == 1
    assert "table/rows, line" in str(issued[0].message)
    assert None in [x for _, x in rows]


def test_json_s_members_may_change_from_line_to_line(read):
    lines = [
        '{"a":1,"b":2}',
        '{"a":3,"b": 4}',
        '{"b":5,"a":6}',
        '{"a":0,"b":0',
        '{"a":7,"ab":0}',
        '{"\\u0062":8}',
        '{"\\u0062":9}',
    ]
    definition = (
        "(a INT, b INT) ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe'"
        " WITH SERDEPROPERTIES ('ignore.malformed.json'='true')"
    )
    with pytest.warns(exc.HiveWarning):
        rows = read("\n".join(lines).encode(), definition)
    assert rows == [(1, 2), (3, 4), (6, 5), (None, None), (7, None), (None, 8), (None, 9)]


def test_json_s_strings_that_hive_reads_as_zero(read):
    with pytest.warns(exc.HiveWarning, match=r"1 value was read as 0.*line 2, column x .*'n/a'"):
        assert read(b'{"x":"1"}\n{"x":"n/a"}', "(x INT) STORED AS JSONFILE") == [(1,), (0,)]


def test_the_warning_counts_across_threads(sql, read):
    lines = [b"%d" % n if n % 1000 < 999 else b"1x" for n in range(10_000)]
    sql("SET hivelite.threads=3", "SET hivelite.morsel.size=2000")
    with pytest.warns(exc.HiveWarning, match="^10 values were.*line 1000,"):
        assert read(b"\n".join(lines), "(n INT)", query="SELECT count(n) FROM t") == [(9990,)]


def test_missing_values_are_no_cause_for_a_warning(read):
    assert read(b"a,\nb,\\N\nc\n", f"(s STRING, n INT) {COMMAS}", query="SELECT max(n) FROM t") == [
        (None,)
    ]


FILES = Path(__file__).parent / "from_hive"
NAMES = {"textfile": "text", "parquet": "Parquet", "orc": "ORC", "avro": "Avro"}


@pytest.mark.parametrize(("real", "declared"), [(a, b) for a in NAMES for b in NAMES if a != b])
def test_a_file_in_another_format_is_an_error(read, real, declared):
    remedy = "If it is text" if real == "textfile" else f"STORED AS {real.upper()}"
    with pytest.raises(exc.OperationalError, match=f"table/rows is .*{remedy}"):
        read((FILES / real / "000000_0").read_bytes(), f"(id INT) STORED AS {declared}")


@pytest.mark.parametrize("stored_as", ["parquet", "orc", "avro"])
@pytest.mark.parametrize("lost", [1, 20, 200])
def test_a_truncated_file_is_an_error(read, stored_as, lost):
    contents = (FILES / stored_as / "000000_0").read_bytes()
    with pytest.raises(exc.OperationalError, match=r"table/rows.*cut short"):
        read(contents[:-lost], f"(id INT) STORED AS {stored_as}")


def test_a_workbook_is_an_error(read):
    with zipfile.ZipFile(contents := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(exc.OperationalError, match="save the sheet as CSV"):
        read(contents.getvalue(), "(s STRING)")


@pytest.mark.parametrize(("stored_as", "head"), [("SEQUENCEFILE", b"SEQ\6"), ("RCFILE", b"RCF\1")])
def test_hadoop_s_own_containers_are_never_misread(sql, read, stored_as, head):
    with pytest.raises(exc.NotSupportedError, match="copy it to Parquet or ORC"):
        read(head + bytes(100), f"(s STRING) STORED AS {stored_as}")
    assert "Parquet" in str(sql("DESCRIBE FORMATTED t"))


def test_acid_folders_are_never_misread(read, folder):
    (folder / "delta_0000001_0000001_0000").mkdir()
    with pytest.raises(exc.NotSupportedError, match="ACID folders"):
        read(b"", "(id INT) STORED AS ORC")
