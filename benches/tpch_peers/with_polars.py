"""The queries as lazy frames. Polars starts a thread for each core that the process may use."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

import polars as pl
from polars import col

from .tables import COLUMNS, Answerer

Tables = dict[str, pl.LazyFrame]

TYPES: dict[str, pl.DataType] = {"int": pl.Int64(), "real": pl.Float64(), "text": pl.String(), "date": pl.Date()}
NET = col("l_extendedprice") * (1 - col("l_discount"))


def in_1994(column: str) -> pl.Expr:
    return col(column).is_between(date(1994, 1, 1), date(1994, 12, 31))


def q1(tables: Tables) -> pl.LazyFrame:
    keys = ["l_returnflag", "l_linestatus"]
    shipped = tables["lineitem"].filter(col("l_shipdate") <= date(1998, 9, 2))
    sums = [col("l_quantity", "l_extendedprice").sum(), NET.sum().alias("net")]
    charge = (NET * (1 + col("l_tax"))).sum().alias("charge")
    means = col("l_quantity", "l_extendedprice", "l_discount").mean().name.prefix("mean_")
    return shipped.group_by(keys).agg(*sums, charge, means, pl.len()).sort(keys)


def q3(tables: Tables) -> pl.LazyFrame:
    day = date(1995, 3, 15)
    return (
        tables["customer"]
        .filter(col("c_mktsegment") == "BUILDING")
        .join(tables["orders"].filter(col("o_orderdate") < day), left_on="c_custkey", right_on="o_custkey")
        .join(tables["lineitem"].filter(col("l_shipdate") > day), left_on="o_orderkey", right_on="l_orderkey")
        .group_by("o_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=NET.sum())
        .select("o_orderkey", "revenue", "o_orderdate", "o_shippriority")
        .sort("revenue", "o_orderdate", descending=[True, False])
        .head(10)
    )


def q5(tables: Tables) -> pl.LazyFrame:
    return (
        tables["region"]
        .filter(col("r_name") == "ASIA")
        .join(tables["nation"], left_on="r_regionkey", right_on="n_regionkey")
        .join(tables["customer"], left_on="n_nationkey", right_on="c_nationkey")
        .join(tables["orders"].filter(in_1994("o_orderdate")), left_on="c_custkey", right_on="o_custkey")
        .join(tables["lineitem"], left_on="o_orderkey", right_on="l_orderkey")
        .join(tables["supplier"], left_on=["l_suppkey", "n_nationkey"], right_on=["s_suppkey", "s_nationkey"])
        .group_by("n_name")
        .agg(revenue=NET.sum())
        .sort("revenue", descending=True)
    )


def q6(tables: Tables) -> pl.LazyFrame:
    chosen = tables["lineitem"].filter(in_1994("l_shipdate"), col("l_discount").is_between(0.05, 0.07))
    return chosen.filter(col("l_quantity") < 24).select((col("l_extendedprice") * col("l_discount")).sum())


def q18(tables: Tables) -> pl.LazyFrame:
    large = tables["lineitem"].group_by("l_orderkey").agg(col("l_quantity").sum()).filter(col("l_quantity") > 300)
    return (
        tables["orders"]
        .join(large, left_on="o_orderkey", right_on="l_orderkey")
        .join(tables["customer"], left_on="o_custkey", right_on="c_custkey")
        .select("c_name", "o_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "l_quantity")
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


def q22(tables: Tables) -> pl.LazyFrame:
    balance = col("c_acctbal")
    return (
        tables["customer"]
        .with_columns(code=col("c_phone").str.slice(0, 2))
        .filter(col("code").is_in(["13", "31", "23", "29", "30", "18", "17"]))
        .filter(balance > balance.filter(balance > 0).mean())
        .join(tables["orders"], left_on="c_custkey", right_on="o_custkey", how="anti")
        .group_by("code")
        .agg(pl.len(), balance.sum())
        .sort("code")
    )


QUERIES: dict[int, Callable[[Tables], pl.LazyFrame]] = {1: q1, 3: q3, 5: q5, 6: q6, 18: q18, 22: q22}


def prepare(folder: Path, threads: int) -> Answerer:
    if pl.thread_pool_size() != threads:
        raise SystemExit(f"Polars has {pl.thread_pool_size()} threads for {threads} cores; unset POLARS_MAX_THREADS")
    tables = {
        table: pl.scan_csv(
            folder / f"{table}.tbl",
            separator="|",
            has_header=False,
            schema={name: TYPES[kind] for name, kind in columns.items()},
        )
        for table, columns in COLUMNS.items()
    }
    return lambda number: QUERIES[number](tables).collect(engine="streaming").rows()
