"""``hivelite udf export``: a Python function as a TRANSFORM script, for a real Hive cluster."""
