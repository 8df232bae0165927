import bz2
import gzip
import zlib

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc

from hivelite import exc

LINES = b"".join(b"%d\n" % n for n in range(100_000))
TOTAL = [(100_000, sum(range(100_000)))]
QUERY = "SELECT count(*), sum(n) FROM t"


def in_hadoop_s_blocks(codec):
    def framed(block):
        chunks = [pa.compress(half, codec, asbytes=True) for half in (block[:2], block[2:])]
        body = b"".join(len(chunk).to_bytes(4, "big") + chunk for chunk in chunks)
        return len(block).to_bytes(4, "big") + body

    return lambda data: b"".join(framed(data[i : i + 99_999]) for i in range(0, len(data), 99_999))


CODECS = {
    ".gz": ("GzipCodec", gzip.compress),
    ".bz2": ("BZip2Codec", bz2.compress),
    ".deflate": ("DefaultCodec", zlib.compress),
    ".zst": ("ZStandardCodec", lambda data: pa.compress(data, "zstd", asbytes=True)),
    ".snappy": ("SnappyCodec", in_hadoop_s_blocks("snappy")),
    ".lz4": ("Lz4Codec", in_hadoop_s_blocks("lz4_raw")),
}


@pytest.mark.parametrize("suffix", CODECS)
def test_a_file_of_several_members_is_read_whole(read, suffix):
    compress = CODECS[suffix][1]
    contents = compress(LINES[:200_003]) + compress(LINES[200_003:])
    assert read(contents, "(n INT)", f"rows{suffix}", QUERY) == TOTAL


def test_a_gzip_header_may_span_two_reads(read):
    """Each member has an extra field, as bgzip writes, and a name."""
    plain = gzip.compress(b"1\n")
    member = plain[:3] + b"\x0c" + plain[4:10] + b"\xe8\3" + bytes(1000) + b"n" * 999 + b"\0"
    assert read((member + plain[10:]) * 999, "(n INT)", "rows.gz", QUERY) == [(999, 999)]


def test_a_wrong_checksum_is_an_error(read):
    with pytest.raises(exc.OperationalError, match=r"rows\.gz is damaged"):
        read(gzip.compress(b"1\n")[:-8] + bytes(8), "(n INT)", "rows.gz")


@pytest.mark.parametrize("suffix", CODECS)
def test_a_truncated_file_is_an_error(read, suffix):
    with pytest.raises(exc.OperationalError, match=rf"(?i)rows\{suffix}.*(truncated|cut short)"):
        read(CODECS[suffix][1](LINES)[:-9], "(n INT)", f"rows{suffix}", QUERY)


@pytest.mark.parametrize("suffix", CODECS)
def test_a_misnamed_file_is_an_error(read, suffix):
    with pytest.raises(exc.OperationalError, match=rf"rows\{suffix}"):
        read(b"1\n2\n3\n4\n", "(n INT)", f"rows{suffix}")


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".zst"])
def test_a_compressed_file_needs_its_suffix(read, suffix):
    with pytest.raises(exc.OperationalError, match=rf"end a text file's with \{suffix}"):
        read(CODECS[suffix][1](b"1\n"), "(n INT)")


@pytest.mark.parametrize("suffix", CODECS)
def test_text_is_written_with_the_codec_that_is_set(sql, read, folder, suffix):
    read(LINES, "(n INT)", query=QUERY)
    sql(
        "SET hive.exec.compress.output=true",
        "SET mapreduce.output.fileoutputformat.compress.codec="
        f"org.apache.hadoop.io.compress.{CODECS[suffix][0]}",
        "INSERT OVERWRITE TABLE t SELECT * FROM t",
    )
    written = sorted(folder.glob("0*"))
    assert {path.suffix for path in written} == {suffix}
    if module := {".gz": gzip, ".bz2": bz2, ".deflate": zlib}.get(suffix):
        assert b"".join(module.decompress(path.read_bytes()) for path in written) == LINES
    assert sql(QUERY) == TOTAL


@pytest.mark.parametrize("codec", ["UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD"])
def test_parquet_s_codecs(sql, folder, codec):
    sql(
        f"CREATE TABLE t STORED AS PARQUET LOCATION '{folder}'"
        f" TBLPROPERTIES ('parquet.compression' = '{codec}') AS SELECT 1 AS n"
    )
    assert pq.read_metadata(folder / "000000_0").row_group(0).column(0).compression == codec
    assert sql("SELECT * FROM t") == [(1,)]


@pytest.mark.parametrize("codec", ["NONE", "ZLIB", "SNAPPY", "ZSTD", "LZ4"])
def test_orc_s_codecs(sql, folder, codec):
    sql(
        f"CREATE TABLE t STORED AS ORC LOCATION '{folder}'"
        f" TBLPROPERTIES ('orc.compress' = '{codec}')"
        " AS SELECT TIMESTAMP '1500-01-01 00:00:00.5' AS t"
    )
    assert orc.ORCFile(folder / "000000_0").compression == codec.replace("NONE", "UNCOMPRESSED")
    assert sql("SELECT CAST(t AS STRING) FROM t") == [("1500-01-01 00:00:00.5",)]


@pytest.mark.parametrize("codec", ["deflate", "snappy", "bzip2", "xz"])
def test_avro_s_codecs(sql, folder, codec):
    sql(
        "SET hive.exec.compress.output=true",
        f"SET avro.output.codec={codec}",
        f"CREATE TABLE t STORED AS AVRO LOCATION '{folder}' AS SELECT 1 AS n",
    )
    with open(folder / "000000_0", "rb") as file:
        assert fastavro.reader(file).codec == codec
    assert sql("SELECT * FROM t") == [(1,)]


def test_an_unknown_codec_is_refused(sql):
    with pytest.raises(exc.NotSupportedError, match="use one of"):
        sql("CREATE TABLE t STORED AS ORC TBLPROPERTIES ('orc.compress' = 'LZO') AS SELECT 1 AS n")


def test_a_query_can_stop_while_a_big_file_is_being_inflated(read, sql):
    sql("SET hivelite.threads=2")
    assert read(gzip.compress(LINES) * 50, "(n INT)", "rows.gz", "SELECT n FROM t LIMIT 1") == [
        (0,)
    ]
    assert sql(QUERY) == [(50 * TOTAL[0][0], 50 * TOTAL[0][1])]
