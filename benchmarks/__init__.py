"""Benchmarks, which `make bench` runs. docs/benchmarks.rst has the method and the figures."""
