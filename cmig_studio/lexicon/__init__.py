"""Look-up in the model-written lexicon of concepts, properties and idioms."""
