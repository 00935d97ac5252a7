"""What each kept attribute does to a sketch. None draws a thing, such as a flame, that could be a source."""
