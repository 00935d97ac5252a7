"""The model process: the only code that imports torch."""
