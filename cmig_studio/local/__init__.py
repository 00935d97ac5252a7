"""The model process, the only importer of torch, and its client."""
