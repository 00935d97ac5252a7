"""The vector sketch, composed from pictograms."""
