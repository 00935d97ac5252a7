"""CMIG's steps, and the reasoners that write them."""
