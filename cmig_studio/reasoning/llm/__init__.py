"""CMIG's steps, asked of a language model."""
