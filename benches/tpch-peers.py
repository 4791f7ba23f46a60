#!/usr/bin/env python3
"""Answers a TPC-H query from .tbl files with DuckDB or Polars: tpch-peers.py duckdb|polars QUERY FOLDER."""

import sys

sys.dont_write_bytecode = True

from tpch_peers.cli import main  # noqa: E402

main()
