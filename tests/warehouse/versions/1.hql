-- What made 1.zip.
CREATE DATABASE shop COMMENT 'The shop' WITH DBPROPERTIES ('team' = 'sales');
USE shop;

CREATE TABLE orders (
  id BIGINT NOT NULL COMMENT 'Its number',
  price DECIMAL(8,2) CHECK (price > 0),
  note STRING DEFAULT 'none',
  PRIMARY KEY (id) DISABLE
)
PARTITIONED BY (site STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
TBLPROPERTIES ('owner.team' = 'sales');
INSERT INTO orders VALUES (1, 1.5, 'text', 'a/b'), (2, 2.5, 'text', NULL);
ALTER TABLE orders SET FILEFORMAT PARQUET;
ALTER TABLE orders ADD COLUMNS (tags ARRAY<STRING>);
INSERT INTO orders SELECT 3, 3.5, 'parquet', array('x'), 'c';

CREATE TABLE users (id INT, seen TIMESTAMP) CLUSTERED BY (id) INTO 2 BUCKETS
STORED AS ORC TBLPROPERTIES ('transactional' = 'true');
INSERT INTO users VALUES (1, '1500-01-01 00:00:00.000000001'), (2, NULL), (3, NULL);
DELETE FROM users WHERE id = 3;

CREATE TABLE events STORED AS AVRO AS SELECT DATE '2024-01-05' AS day;
CREATE TABLE sequence STORED AS SEQUENCEFILE AS SELECT true AS flag;
CREATE EXTERNAL TABLE imported (n INT) LOCATION 'hdfs://cluster/data/imported';
INSERT INTO imported VALUES (7);
CREATE VIEW dear AS SELECT * FROM orders WHERE price > 3;
CREATE FUNCTION shorten AS 'textwrap.dedent';
