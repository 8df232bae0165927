"""hivelite on Spark: ``hive.Connection(spark=session)``, and its UDFs in Spark SQL."""
