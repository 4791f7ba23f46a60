#!/usr/bin/python3
"""Runs the benchmark in savings/, with the system's Python, which has Debian's libclang bindings."""

import sys

sys.dont_write_bytecode = True

from savings.cli import main  # noqa: E402

sys.exit(main())
