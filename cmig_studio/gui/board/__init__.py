"""The three strategy columns."""
