"""Help with testing HiveQL and the functions that it calls."""

from hivelite.testing.aggregates import check_aggregate
from hivelite.testing.rows import Rows, assert_rows
from hivelite.testing.warehouse import HiveWarehouse

__all__ = ["HiveWarehouse", "Rows", "assert_rows", "check_aggregate"]
