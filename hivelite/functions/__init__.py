"""Python callables as Hive functions: their types, their options, and where to find them."""
