"""The peers of `sysm-benches tpch`."""
