"""Which conventional metaphor a sentence belongs to."""
