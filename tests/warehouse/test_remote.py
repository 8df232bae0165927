"""Remote stores, against an S3 server on loopback."""

import gzip
import os
import uuid

import fsspec
import pytest

from hivelite import exc

pytestmark = pytest.mark.unsanitized

SECRET = "not-a-real-secret"
WRITABLE = "SET hivelite.fs.remote.writable=true"


@pytest.fixture(scope="module")
def endpoint():
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture(scope="module")
def client(endpoint):
    import boto3

    with pytest.MonkeyPatch.context() as patch:
        # So that no client looks for an account, or for another server.
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        patch.setenv("no_proxy", "127.0.0.1")
        yield boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=endpoint,
            aws_access_key_id="test",
            aws_secret_access_key=SECRET,
        )


class Bucket:
    def __init__(self, client):
        self._client = client
        self.name = uuid.uuid4().hex
        client.create_bucket(Bucket=self.name)

    def __str__(self):
        return f"s3a://{self.name}"

    def put(self, objects):
        for key, body in objects.items():
            self._client.put_object(Bucket=self.name, Key=key, Body=body)

    def objects(self):
        listed = self._client.list_objects_v2(Bucket=self.name).get("Contents", [])
        return {
            key: self._client.get_object(Bucket=self.name, Key=key)["Body"].read()
            for key in (entry["Key"] for entry in listed)
        }

    def visible(self):
        return {key: body for key, body in self.objects().items() if ".hivelite" not in key}


@pytest.fixture
def bucket(client, endpoint, sql):
    sql(
        f"SET fs.s3a.endpoint={endpoint}",
        "SET fs.s3a.endpoint.region=us-east-1",
        "SET fs.s3a.access.key=test",
        f"SET fs.s3a.secret.key={SECRET}",
    )
    return Bucket(client)


def test_a_partitioned_table_is_found_and_read(sql, bucket):
    bucket.put(
        {
            "logs/": b"",
            "logs/day=1/": b"",
            "logs/day=1/a [1]*.txt": b"1\n2\n",
            "logs/day=1/_SUCCESS": b"no",
            "logs/day=2/b.gz": gzip.compress(b"3\n"),
            "logs-old/day=1/c": b"4\n",
        }
    )
    sql(
        f"CREATE EXTERNAL TABLE t (n INT) PARTITIONED BY (day INT) LOCATION '{bucket}/logs'",
        "MSCK REPAIR TABLE t",
    )
    assert sql("SELECT * FROM t") == [(1, 1), (2, 1), (3, 2)]
    assert sql("SELECT INPUT__FILE__NAME FROM t WHERE day = 2") == [(f"{bucket}/logs/day=2/b.gz",)]
    bucket.put({"logs/day=2/c": b"5\n"})
    assert sql("SELECT sum(n) FROM t WHERE day = 2") == [(8,)]


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO t VALUES (2)",
        "INSERT OVERWRITE TABLE t SELECT 2 WHERE false",
        "INSERT OVERWRITE DIRECTORY '{}/t' SELECT 2",
        "TRUNCATE TABLE t",
        "DROP TABLE t PURGE",
        "LOAD DATA INPATH '{}/t/rows' INTO TABLE at_home",
        "dfs -rm -r {}/t",
        "dfs -mv {0}/t {0}/u",
        "dfs -touchz {}/t/new",
    ],
)
def test_nothing_changes_until_a_setting_allows_it(sql, bucket, statement):
    bucket.put({"t/rows": b"1\n"})
    sql(f"CREATE TABLE t (n INT) LOCATION '{bucket}/t'", "CREATE TABLE at_home (n INT)")
    with pytest.raises(exc.OperationalError, match=r"hivelite\.fs\.remote\.writable"):
        sql(statement.format(bucket))
    assert bucket.objects() == {"t/rows": b"1\n"}
    assert sql("SELECT n FROM t UNION ALL SELECT n FROM at_home") == [(1,)]


@pytest.mark.parametrize("stored_as", ["TEXTFILE", "PARQUET"])
def test_writes(sql, bucket, stored_as):
    sql(
        WRITABLE,
        f"CREATE TABLE t (n INT) PARTITIONED BY (p STRING) STORED AS {stored_as}"
        f" LOCATION '{bucket}/t'",
        "INSERT INTO t VALUES (1, 'a/b'), (2, 'c')",
        "INSERT INTO t VALUES (3, 'c')",
        "INSERT OVERWRITE TABLE t PARTITION (p = 'a/b') SELECT sum(n) FROM t",
    )
    assert sql("SELECT * FROM t") == [(6, "a/b"), (2, "c"), (3, "c")]
    assert list(bucket.visible()) == [
        "t/p=a%2Fb/000000_0",
        "t/p=c/000000_0",
        "t/p=c/000000_0_copy_1",
    ]


@pytest.mark.parametrize(("purge", "kept"), [("", [b"1\n"]), ("PURGE", [])])
def test_dropped_files_go_to_a_trash_folder(sql, bucket, purge, kept):
    bucket.put({"t/rows": b"1\n"})
    sql(WRITABLE, f"CREATE TABLE t (n INT) LOCATION '{bucket}/t'", f"DROP TABLE t {purge}")
    assert bucket.visible() == {}
    assert list(bucket.objects().values()) == kept


def test_a_failed_upload_puts_the_old_files_back(sql, bucket, monkeypatch):
    from s3fs import S3FileSystem

    call = S3FileSystem._call_s3

    def refuse_uploads(self, method, *arguments, **options):
        if method == "put_object":
            raise OSError("the network is down")
        return call(self, method, *arguments, **options)

    bucket.put({"t/rows": b"1\n"})
    sql(WRITABLE, f"CREATE TABLE t (n INT) LOCATION '{bucket}/t'")
    monkeypatch.setattr(S3FileSystem, "_call_s3", refuse_uploads)
    with pytest.raises(exc.OperationalError, match="the network is down"):
        sql("INSERT OVERWRITE TABLE t VALUES (2)")
    assert bucket.objects() == {"t/rows": b"1\n"}


def test_load_and_dfs(sql, bucket, tmp_path):
    (tmp_path / "rows.txt").write_text("1\n")
    sql(
        WRITABLE,
        f"dfs -put {tmp_path}/rows.txt {bucket}/in/a.txt",
        f"dfs -cp {bucket}/in {bucket}/copy",
        f"dfs -mv {bucket}/copy/a.txt {bucket}/copy/b.txt",
        f"dfs -get {bucket}/copy {tmp_path}/got",
        f"dfs -getmerge -nl {bucket}/in {bucket}/copy {tmp_path}/merged",
        "CREATE TABLE t (n INT)",
        f"LOAD DATA INPATH '{bucket}/in/*.txt' INTO TABLE t",
    )
    assert sql("SELECT n FROM t") == [(1,)]
    assert sql(f"dfs -ls -C {bucket}/copy") == [(f"{bucket}/copy/b.txt",)]
    assert sql(f"dfs -cat {bucket}/copy/b.txt") == [("1",)]
    assert (tmp_path / "got" / "b.txt").read_text() == "1\n"
    assert (tmp_path / "merged").read_text() == "1\n\n1\n\n"
    assert bucket.objects() == {"copy/b.txt": b"1\n"}


def test_a_cluster_can_stand_behind_hdfs_paths(sql, bucket):
    bucket.put({"data/t/rows": b"1\n"})
    sql(
        f"SET hivelite.hdfs.cluster={bucket}",
        "CREATE EXTERNAL TABLE t (n INT) LOCATION 'hdfs://namenode/data/t'",
    )
    assert sql("SELECT n FROM t") == [(1,)]


def test_a_missing_bucket_is_neither_empty_nor_made(sql, bucket, client):
    sql(WRITABLE, f"CREATE EXTERNAL TABLE t (n INT) LOCATION '{bucket}-typo/t'")
    for statement in ("SELECT * FROM t", "INSERT INTO t VALUES (1)"):
        with pytest.raises(exc.OperationalError, match="typo does not exist"):
            sql(statement)
    assert not [each for each in client.list_buckets()["Buckets"] if "typo" in each["Name"]]


def test_credentials_are_not_shown(sql, bucket):
    assert sql("SET fs.s3a.secret.key") == [("fs.s3a.secret.key is a hidden config",)]
    assert SECRET not in str(sql("SET"))


def test_a_scheme_without_a_driver(sql):
    sql("CREATE EXTERNAL TABLE t (n INT) LOCATION 'nosuch://bucket/t'")
    with pytest.raises(exc.NotSupportedError, match="no driver for nosuch://"):
        sql("SELECT * FROM t")


def test_a_store_whose_folders_are_real(sql):
    """As on HDFS."""
    folder = f"memory://{uuid.uuid4().hex}"
    fsspec.filesystem("memory").makedirs(f"{folder}/t/p=1/empty")
    sql(
        WRITABLE,
        f"CREATE TABLE t (n INT) PARTITIONED BY (p INT) LOCATION '{folder}/t'",
        "INSERT INTO t VALUES (1, 1), (2, 2)",
        "ALTER TABLE t DROP PARTITION (p = 1) PURGE",
        "MSCK REPAIR TABLE t",
    )
    assert sql("SHOW PARTITIONS t") == [("p=2",)]
    assert sql("SELECT * FROM t") == [(2, 2)]
