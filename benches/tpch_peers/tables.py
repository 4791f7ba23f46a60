"""The columns of TPC-H's tables. A line ends with a separator, and so with an empty column, named after its table."""

from collections.abc import Callable
from typing import Any

Answerer = Callable[[int], list[tuple[Any, ...]]]

_TABLES = {
    "region": "r_regionkey:int r_name r_comment",
    "nation": "n_nationkey:int n_name n_regionkey:int n_comment",
    "supplier": "s_suppkey:int s_name s_address s_nationkey:int s_phone s_acctbal:real s_comment",
    "customer": "c_custkey:int c_name c_address c_nationkey:int c_phone c_acctbal:real c_mktsegment c_comment",
    "orders": "o_orderkey:int o_custkey:int o_orderstatus o_totalprice:real o_orderdate:date o_orderpriority o_clerk "
    "o_shippriority:int o_comment",
    "lineitem": "l_orderkey:int l_partkey:int l_suppkey:int l_linenumber:int l_quantity:real l_extendedprice:real "
    "l_discount:real l_tax:real l_returnflag l_linestatus l_shipdate:date l_commitdate:date l_receiptdate:date "
    "l_shipinstruct l_shipmode l_comment",
}

COLUMNS = {
    table: {name: kind or "text" for name, _, kind in (each.partition(":") for each in f"{columns} {table}".split())}
    for table, columns in _TABLES.items()
}
