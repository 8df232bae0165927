"""Help with testing HiveQL and the functions that it calls."""

from hivelite.testing.aggregates import check_aggregate

__all__ = ["check_aggregate"]
