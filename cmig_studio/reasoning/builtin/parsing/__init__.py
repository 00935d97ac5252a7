"""Finds the figure of speech in a sentence, and the words that name its two domains."""
