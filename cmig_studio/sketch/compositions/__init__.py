"""The layouts of each strategy, and the choice between them."""
