"""Measures the instructions that sysm's edits save in untuned programs."""
