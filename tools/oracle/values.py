"""Awkward values, as the columns of one table and as literals."""

ROW_COUNT = 12

# Each column's type, and its fields in a text file. A last row is all NULL.
COLUMNS = {
    "b": ("boolean", "true false"),
    "ti": ("tinyint", "0 1 -1 127 -128 5 -7 25 2"),
    "si": ("smallint", "0 -1 32767 -32768 300 1 15 -250"),
    "i": ("int", "1 0 -1 2147483647 -2147483648 7 -15 1250 3 100000 2"),
    "n": ("int", "2 0 1 -1 3 5 -2 10 4 -6 1"),
    "bi": ("bigint", f"-1 {2**63 - 1} 0 {-(2**63)} 3000000000 1 42 {2**53 + 1}"),
    "f": ("float", "0.1 -1.5 0 2.5 123456792 NaN 1e-7 -Infinity 1 16777216 -0.75"),
    "d": ("double", "1.005 0 -2.5 1e15 0.1 Infinity 1 NaN -1e-9 3e10 123456.789"),
    "de": ("decimal(10,2)", "0 1 -1.5 99999999.99 0.05 2.5 -0.01 1250 12.35 0.1"),
    "dw": ("decimal(38,18)", f"1 -1e-18 {10**20 - 1}.5 0 3.14159 -12345678901.125"),
    "di": ("decimal(20,0)", "5 0 -99999999999999999999 1 9223372036854775808 -30 1000"),
    "s": ("string", "abc|| 1 |1.5|Hello World|a,b,,c|-7|straße é|2024-02-29|true|a_b%c"),
    "sn": ("string", "1|1e3|-0.5|007|+4|1.|.5|0x10|12d|NaN|99999999999999999999"),
    "sd": ("string", "2024-01-31|2023-02-28 23:59:59.5|1969-12-31 00:00:01|2024-1-5|2024-02-30|"
           "2000-12-31T10:20:30|1900-03-01|x|2024-03-10 02:30:00|1582-10-10|2021-06-15 7:05"),
    "vc": ("varchar(6)", "abc|1|abc |ABCDEFGH||-2.5|é"),
    "ch": ("char(5)", "abc| a|1|abcde||10|Zz"),
    "bn": ("binary", "YWJj|MQ==||SGl2ZQ=="),
    "dt": ("date", "2024-02-29 1970-01-01 1969-12-31 2023-01-31 2000-12-31 1900-03-01 2021-01-03"),
    "ts": ("timestamp", "2024-02-29 12:30:45.123456789|1970-01-01 00:00:00|1969-12-31 23:59:59.5|"
           "2023-01-31 00:00:00|2038-01-19 03:14:08|2021-11-07 01:30:00.12"),
    "ai": ("array<int>", r"1;2;3||3;\N;1;3|7|-1;0"),
    "ax": ("array<string>", r"b;a;b|x||a;\N;|abc;1"),
    "m": ("map<string,int>", r"a:1;b:2|abc:\N||1:7"),
    "st": ("struct<x:int,y:string>", r"1;a|\N;b|2"),
}  # fmt: skip

# What a placeholder in a template may stand for: columns and literals.
KINDS = {
    "boolean": ["b", "true", "false"],
    "small": ["n", "0", "1", "2", "3", "-1", "-2", "5"],
    "places": ["0", "1", "2", "-1", "-2", "5", "20"],
    "int": ["ti", "si", "i", "n", "7", "-3", "0", "2147483647", "100Y", "300S"],
    "bigint": ["bi", "3000000000", "-5L"],
    "decimal": ["de", "dw", "di", "1.5", "-0.25", "10.125", "0.000001", "123456789012.5"],
    "floating": ["f", "d", "0.1D", "-2.5D", "1e10", "CAST(1.5 AS float)"],
    "string": ["s", "sn", "''", "'a'", "'abc'", "' a b '", "'1'", "'b,'", "'Hé'", "'1.50'"],
    "chars": ["vc", "ch"],
    "binary": ["bn"],
    "date": ["dt", "DATE '2024-01-31'", "DATE '1999-12-31'"],
    "timestamp": ["ts", "TIMESTAMP '2020-02-29 23:59:59.999'"],
    "timetext": ["sd", "'2024-05-31'", "'2019-12-30 08:00:00'"],
    "months": ["INTERVAL '1-2' YEAR TO MONTH", "INTERVAL '-1' MONTH", "INTERVAL 3 YEARS"],
    "span": ["INTERVAL '1 02:03:04.5' DAY TO SECOND", "INTERVAL '-36' HOUR", "INTERVAL 1 DAY"],
    "ints": ["ai", "array(1, 3, 3)"],
    "strings": ["ax", "array('a', 'b')"],
    "map": ["m", "map('a', 1, 'abc', 2)"],
    "struct": ["st"],
    "null": ["NULL"],
    "type": [
        "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal",
        "decimal(5,2)", "decimal(38,10)", "string", "varchar(4)", "char(4)", "binary", "date",
        "timestamp",
    ],
    "comparison": ["=", "<>", "<", "<=", ">", ">=", "<=>"],
    "like": ["'a%'", "'%b%'", "'_'", "'%'", "''", r"'a\\_b%'", "'%c'", "'_b_'", "s"],
    "regex": ["'b'", "'^a.*'", "'[,_ ]'", r"'(\\d+)'", r"'(\\w)(\\w)?'", "'(?i)(h)|c$'", "'x*'"],
    "pattern": [
        "'yyyy-MM-dd'", "'yyyy-MM-dd HH:mm:ss'", "'dd/MM/yy h:mm a'", "'EEE, d MMM yyyy'",
        "'D w u'", "'HH:mm:ss.SSS'", "'yyyyMMdd'", "'MMMM'",
    ],
    "zone": ["'UTC'", "'America/New_York'", "'Asia/Kolkata'", "'PST'", "'GMT+8'"],
    "json": [r"""'{"a":1,"b":{"c":[1,2.50,"x",null]}}'""", """'[{"a":"é"},{"a":true}]'""", "s"],
    "path": ["'$.a'", "'$.b'", "'$.b.c[1]'", "'$.b.c[*]'", "'$'", "'$[0].a'", "'$.z'"],
"sqlpattern": ["'YYYY-MM-DD'", "'YYYY-MM-DD HH24:MI:SS'", "'DD MON RR'", "'YYYY DDD'"],
    "unit": ["'YEAR'", "'Q'", "'MON'", "'yy'", "'DD'"],
    "numberpattern": ["'#,##0.00'", "'000'", "'#.#%'", "'0.0E0'", "'#.###'"],
    "conversion": ["'%s'", "'%8s|'", "'%-6.3s|'", "'%d'", "'%,d'", "'%x'", "'%e'", "'%08.2f'"],
    "charset": ["'UTF-8'", "'UTF-16'", "'UTF-16LE'", "'ISO-8859-1'"],
    "url": [
        "'https://u:p@example.com:80/a/b?a=1&abc=&1=x#top'", "'ftp://example.com'", "'file:/a?a'",
        "concat('http://example.com/', s)", "concat('http://', sn, '?a=', s)", "s",
    ],
    "part": [
        "'HOST'", "'PATH'", "'QUERY'", "'REF'", "'PROTOCOL'", "'FILE'", "'AUTHORITY'", "'USERINFO'",
    ],
    "xml": ["""'<a k="7"><b>1.5</b><b>x</b><c/></a>'""", "concat('<a><b>', sn, '</b></a>')"],
    "xpath": ["'a/b'", "'a/b/text()'", "'//@k'", "'a/b[2]/text()'", "'a/z'", "'a/*[last()]'"],
}  # fmt: skip

# Placeholders that stand for any of several kinds.
UNIONS = {
    "integral": ["int", "int", "bigint"],
    "number": ["integral", "decimal", "floating"],
    "text": ["string", "string", "string", "chars"],
    "time": ["date", "timestamp", "timetext"],
    "primitive": [
        "number",
        "number",
        "number",
        "text",
        "text",
        "time",
        "boolean",
        "binary",
        "null",
    ],
    "array": ["ints", "strings"],
    "any": [*["primitive"] * 12, "array", "map", "struct", "months", "span"],
}


def create_table(folder):
    """Writes the file of the table `awkward`, and gives the statement that declares it."""
    columns = [fields.split("|" if "|" in fields else " ") for _, fields in COLUMNS.values()]
    rows = [[column[row % len(column)] for column in columns] for row in range(ROW_COUNT - 1)]
    lines = ("\t".join(row) + "\n" for row in [*rows, [r"\N"] * len(columns)])
    (folder / "data").write_text("".join(lines), encoding="utf-8")
    declarations = ", ".join(f"`{name}` {hive_type}" for name, (hive_type, _) in COLUMNS.items())
    return (
        f"CREATE EXTERNAL TABLE awkward ({declarations}) ROW FORMAT DELIMITED "
        r"FIELDS TERMINATED BY '\t' COLLECTION ITEMS TERMINATED BY '\073' "
        f"MAP KEYS TERMINATED BY ':' LOCATION '{folder}'"
    )
