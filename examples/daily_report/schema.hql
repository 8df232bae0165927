CREATE DATABASE IF NOT EXISTS ${db};

CREATE EXTERNAL TABLE IF NOT EXISTS ${db}.page_views (
  visitor    BIGINT,
  url        STRING,
  user_agent STRING,
  params     MAP<STRING, STRING>
)
PARTITIONED BY (day DATE)
STORED AS PARQUET
LOCATION 'hdfs://namenode:8020/data/web/page_views';
