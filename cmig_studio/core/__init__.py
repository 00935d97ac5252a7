"""Frozen records, the strategy table, errors, settings and paths."""
