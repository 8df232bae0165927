"""A small warehouse, and a statement of each kind that changes it.

{here} is a folder beside the warehouse, and {far} one on another file system.
"""

SETUP = """
CREATE TABLE plain (id INT, v STRING);
INSERT INTO plain VALUES (1, 'a'), (2, 'b');
INSERT INTO plain VALUES (3, 'c'), (4, 'd'), (5, 'e');
CREATE TABLE parts (id INT) PARTITIONED BY (v STRING);
INSERT INTO parts SELECT * FROM plain WHERE id < 4;
CREATE TABLE other LIKE parts;
CREATE TABLE acid (id INT, v STRING) PARTITIONED BY (p INT) STORED AS ORC
  TBLPROPERTIES ('transactional'='true');
INSERT INTO acid VALUES (1, 'x', 1), (2, 'y', 2), (9, 'z', 2);
CREATE EXTERNAL TABLE outside (id INT, v STRING) LOCATION '{here}/outside'
  TBLPROPERTIES ('external.table.purge'='true');
INSERT INTO outside VALUES (7, 'g');
CREATE EXTERNAL TABLE far (id INT) PARTITIONED BY (v STRING) LOCATION '{far}/far'
  TBLPROPERTIES ('external.table.purge'='true');
INSERT INTO far VALUES (8, 'a');
CREATE DATABASE shop;
CREATE TABLE shop.items AS SELECT * FROM plain;
INSERT OVERWRITE DIRECTORY '{here}/incoming' SELECT 10, 'j';
DFS -cp {here}/incoming/000000_0 {here}/incoming/second;
INSERT OVERWRITE DIRECTORY '{here}/report' SELECT 'old'
"""

STATEMENTS = {
    "insert": "INSERT INTO plain VALUES (6, 'f')",
    "insert_partitions": "INSERT INTO parts SELECT * FROM plain",
    "overwrite": "INSERT OVERWRITE TABLE plain SELECT id + 1, v FROM plain",
    "overwrite_partitions": "INSERT OVERWRITE TABLE parts SELECT id + 10, v FROM plain",
    "overwrite_outside": "INSERT OVERWRITE TABLE outside SELECT * FROM plain",
    "overwrite_far": "INSERT OVERWRITE TABLE far SELECT * FROM plain WHERE id < 3",
    "overwrite_directory": "INSERT OVERWRITE DIRECTORY '{here}/report' SELECT * FROM plain",
    "multi_insert": "FROM plain INSERT OVERWRITE TABLE parts SELECT -id, v WHERE id > 2 "
    "INSERT INTO outside SELECT * INSERT OVERWRITE TABLE plain SELECT 0, v",
    "spilling": "INSERT OVERWRITE TABLE plain SELECT count(*), x.v FROM plain x JOIN parts y "
    "ON x.id = y.id GROUP BY x.v ORDER BY x.v",
    "create_as": "CREATE TABLE copy PARTITIONED BY (v) AS SELECT * FROM plain WHERE id < 3",
    "create_parquet": "CREATE TABLE copy STORED AS PARQUET AS SELECT * FROM plain",
    "load": "LOAD DATA INPATH '{here}/incoming' INTO TABLE plain",
    "load_overwrite": "LOAD DATA INPATH '{here}/incoming' OVERWRITE INTO TABLE plain",
    "load_own_file": "LOAD DATA INPATH '{here}/warehouse/plain/*_1' OVERWRITE INTO TABLE plain",
    "load_local": "LOAD DATA LOCAL INPATH '{here}/incoming' INTO TABLE parts PARTITION (v='j')",
    "load_far": "LOAD DATA INPATH '{here}/incoming' OVERWRITE INTO TABLE far PARTITION (v='a')",
    "rename_table": "ALTER TABLE parts RENAME TO shop.renamed",
    "rename_partition": "ALTER TABLE parts PARTITION (v='a') RENAME TO PARTITION (v='z')",
    "add_partitions": "ALTER TABLE parts ADD PARTITION (v='x') PARTITION (v='y')",
    "exchange_partition": "ALTER TABLE other EXCHANGE PARTITION (v='a') WITH TABLE parts",
    "add_columns": "ALTER TABLE parts ADD COLUMNS (w INT) CASCADE",
    "drop_partitions": "ALTER TABLE parts DROP PARTITION (v < 'c')",
    "drop_table": "DROP TABLE parts",
    "drop_outside": "DROP TABLE outside",
    "drop_far": "DROP TABLE far PURGE",
    "drop_database": "DROP DATABASE shop CASCADE",
    "move_files": "DFS -mv {here}/incoming/* {here}/warehouse/other",
    "truncate": "TRUNCATE TABLE parts",
    "update": "UPDATE acid SET v = 'w' WHERE id < 5",
    "delete": "DELETE FROM acid WHERE id < 5",
    "merge": "MERGE INTO acid t USING plain s ON t.id = s.id WHEN MATCHED AND s.id = 1 THEN DELETE "
    "WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.v, 3)",
}
