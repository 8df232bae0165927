"""HiveServer2's numbering of types, as in ``pyhive.hive.constants``."""

TYPE_NAMES = dict(
    enumerate(
        (
            "BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "STRING",
            "TIMESTAMP", "BINARY", "ARRAY", "MAP", "STRUCT", "UNIONTYPE", "USER_DEFINED", "DECIMAL",
            "NULL", "DATE", "VARCHAR", "CHAR", "INTERVAL_YEAR_MONTH", "INTERVAL_DAY_TIME",
            "TIMESTAMPLOCALTZ",
        )
    )
)  # fmt: skip
COLLECTION_TYPES = {10, 11}
COMPLEX_TYPES = {10, 11, 12, 13, 14}
PRIMITIVE_TYPES = TYPE_NAMES.keys() - COMPLEX_TYPES
