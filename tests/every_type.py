"""A table with every type, which hivelite and Hive each write for the other to read."""

# Each column's type, and its value in three rows. A fourth row is all NULLs.
COLUMNS = {
    "flag": ("BOOLEAN", "true", "false", "true"),
    "tiny": ("TINYINT", "-128", "127", "0"),
    "small": ("SMALLINT", "-32768", "32767", "0"),
    "medium": ("INT", "-2147483648", "2147483647", "0"),
    "big": ("BIGINT", "-9223372036854775807", "9223372036854775807", "0"),
    "single": ("FLOAT", "'-1.5E-30'", "'NaN'", "0.1"),
    "twice": ("DOUBLE", "'-Infinity'", "'1.7976931348623157E308'", "0.1"),
    "narrow": ("DECIMAL(9,2)", "-9999999.99", "1.5", "0"),
    "wide": ("DECIMAL(38,10)", "-0.0000000001", "'9999999999999999999999999999.9999999999'", "0"),
    "words": ("STRING", "''", "'naïve 😀'", "'NULL'"),
    "limited": ("VARCHAR(5)", "''", "'abcde'", "' é '"),
    "padded": ("CHAR(5)", "'a'", "'abcde'", "'é'"),
    "bytes": ("BINARY", "''", "'bytes!'", "'é'"),
    "born": ("DATE", "'0001-01-01'", "'9999-12-31'", "'1582-10-04'"),
    "seen": (
        "TIMESTAMP",
        "'0001-01-01 00:00:00.000000001'",
        "'9999-12-31 23:59:59.999999999'",
        "'1969-12-31 23:59:58.0005'",
    ),
    "recent": (
        "TIMESTAMP",
        "'1969-12-31 23:59:58.5'",
        "'2024-03-10 02:30:00.123456789'",
        "'1970-01-01 00:00:00'",
    ),
}
NESTED_COLUMNS = {
    "numbers": ("ARRAY<INT>", "array(1, NULL, 3)", "array(0)", "array(4, 5)"),
    "prices": (
        "MAP<STRING,DECIMAL(3,1)>",
        "map('a', 10.5, 'b', NULL)",
        "map('', 12.5)",
        "map('c', -10.1)",
    ),
    "visits": (
        "ARRAY<STRUCT<seen:TIMESTAMP,tags:ARRAY<STRING>>>",
        "array(named_struct('seen', TIMESTAMP '1066-10-14 09:00:00.5', 'tags', array('x', 'y')))",
        "array(named_struct('seen', TIMESTAMP '2024-01-05 10:20:30', 'tags', array('z')))",
        "array(named_struct('seen', CAST(NULL AS TIMESTAMP), 'tags', array('')))",
    ),
    "either": (
        "UNIONTYPE<INT,STRING>",
        "create_union(0, 1, 'a')",
        "create_union(1, 1, 'a')",
        "create_union(0, 0, '')",
        "create_union(1, 0, '')",  # Hive reads a NULL union of hivelite's ORC as {0:null}.
    ),
}

# The columns that Hive cannot write in each format.
FORMATS = {"textfile": (), "jsonfile": ("either",), "parquet": ("either",), "orc": (), "avro": ()}


def columns_of(stored_as):
    columns = COLUMNS | NESTED_COLUMNS
    return {name: column for name, column in columns.items() if name not in FORMATS[stored_as]}


def create_table(name, stored_as, folder):
    columns = ", ".join(f"{name} {kind}" for name, (kind, *_) in columns_of(stored_as).items())
    return (
        f"CREATE EXTERNAL TABLE {name} (id INT, {columns}) STORED AS {stored_as}"
        f" LOCATION '{folder}'"
    )


def insert_rows(table, stored_as):
    def value(name, kind, values):
        choices = [each if name in NESTED_COLUMNS else f"CAST({each} AS {kind})" for each in values]
        return f"CASE id {' '.join(f'WHEN {i} THEN {each}' for i, each in enumerate(choices))} END"

    values = (value(name, kind, rest) for name, (kind, *rest) in columns_of(stored_as).items())
    return (
        f"INSERT INTO {table} SELECT id, {', '.join(values)}"
        " FROM (SELECT explode(array(0, 1, 2, 3)) AS id) ids"
    )
