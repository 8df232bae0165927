-- Yesterday's visitors for each campaign and browser; the bots' views don't count.
-- hive -f report.hql --hivevar db=web --hivevar day=2024-03-01

SET hive.exec.compress.output=true;
SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec;
SET mapreduce.job.queuename=reports;

ADD JAR hdfs:///apps/udfs/agent-udfs-2.3.jar;
CREATE TEMPORARY FUNCTION parse_agent AS 'com.example.udf.ParseAgent';

USE ${db};

WITH human_views AS (
  SELECT visitor, coalesce(params['utm_campaign'], 'none') AS campaign, agent.browser
  FROM (SELECT *, parse_agent(user_agent) AS agent FROM page_views WHERE day = '${day}') parsed
  WHERE NOT agent.is_bot
)
INSERT OVERWRITE DIRECTORY '/reports/campaigns/${day}'
ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
SELECT campaign, browser, count(DISTINCT visitor) AS visitors
FROM human_views
GROUP BY campaign, browser
ORDER BY visitors DESC, campaign;
