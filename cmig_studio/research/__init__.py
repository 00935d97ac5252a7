"""The papers' experiments and rating studies, on top of the Python API."""
