"""The Python API and the only writer: edits, undo and jobs."""
