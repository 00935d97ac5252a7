"""CMIG Studio turns a metaphor into a picture, with every step of the reasoning editable."""
