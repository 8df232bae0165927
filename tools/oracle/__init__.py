"""Apache Hive 4.1, embedded, as the judge of hivelite's answers. See docs/oracle.rst."""
