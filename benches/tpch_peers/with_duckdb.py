"""The queries in SQL, over views of the files. Nothing is left for DuckDB to guess."""

from pathlib import Path

import duckdb

from .tables import COLUMNS, Answerer

TYPES = {"int": "BIGINT", "real": "DOUBLE", "text": "VARCHAR", "date": "DATE"}

# Queries 18 and 22 are arranged to read each file once, as sysm's do.
QUERIES = {
    1: """
        SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
            sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
            avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
        FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2 ORDER BY 1, 2""",
    3: """
        SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)), o_orderdate, o_shippriority
        FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey
        WHERE c_mktsegment = 'BUILDING' AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
        GROUP BY 1, 3, 4 ORDER BY 2 DESC, 3 LIMIT 10""",
    5: """
        SELECT n_name, sum(l_extendedprice * (1 - l_discount))
        FROM customer, orders, lineitem, supplier, nation, region
        WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey
            AND c_nationkey = s_nationkey AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey
            AND r_name = 'ASIA' AND o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1995-01-01'
        GROUP BY 1 ORDER BY 2 DESC""",
    6: """
        SELECT sum(l_extendedprice * l_discount) FROM lineitem
        WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
            AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""",
    18: """
        WITH large AS (SELECT l_orderkey, sum(l_quantity) AS quantity FROM lineitem GROUP BY 1 HAVING quantity > 300)
        SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, quantity
        FROM customer JOIN orders ON c_custkey = o_custkey JOIN large ON o_orderkey = l_orderkey
        ORDER BY 5 DESC, 4 LIMIT 100""",
    22: """
        WITH local AS MATERIALIZED (
            SELECT c_custkey, substring(c_phone, 1, 2) AS code, c_acctbal FROM customer
            WHERE code IN ('13', '31', '23', '29', '30', '18', '17'))
        SELECT code, count(*), sum(c_acctbal) FROM local
        WHERE c_acctbal > (SELECT avg(c_acctbal) FROM local WHERE c_acctbal > 0)
            AND NOT EXISTS (SELECT * FROM orders WHERE o_custkey = c_custkey)
        GROUP BY 1 ORDER BY 1""",
}


def prepare(folder: Path, threads: int) -> Answerer:
    connection = duckdb.connect(config={"threads": threads})
    connection.execute("SET enable_progress_bar = false")
    for table, columns in COLUMNS.items():
        types = {name: TYPES[kind] for name, kind in columns.items()}
        path = str(folder / f"{table}.tbl")
        connection.read_csv(path, sep="|", header=False, columns=types, auto_detect=False).create_view(table)
    return lambda number: connection.execute(QUERIES[number]).fetchall()
