"""The metrics that say how well a picture or a prompt carries the meaning."""
