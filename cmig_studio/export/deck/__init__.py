"""Decks and contact sheets: what they say, one layout, and its PDF and PPTX."""
