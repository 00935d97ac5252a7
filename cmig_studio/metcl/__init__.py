"""METCL: prototypes, their combination, and metaphor families."""
