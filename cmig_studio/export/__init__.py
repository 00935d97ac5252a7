"""Decks, files and metadata."""
