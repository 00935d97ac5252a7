"""Every picture of the project, to cull and annotate."""
