"""The combined prototype and the metaphor's family, under the strategies."""
