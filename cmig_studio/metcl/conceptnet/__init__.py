"""Prototypes from ConceptNet 5 and Numberbatch, by the rules of METCL's authors."""
