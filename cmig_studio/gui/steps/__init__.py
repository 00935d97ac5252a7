"""The side panel: one editable section for each step of the reasoning."""
