"""The reasoner that needs no model: it parses the sentence and reasons from the lexicon."""
