"""The Settings dialog: reasoners, generators, local models and privacy."""
