"""Written criteria: patterns, topics and the built-in ones."""
