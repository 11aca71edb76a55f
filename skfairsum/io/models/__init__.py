"""Saved models: plain state in, a file out. See docs/saved-models.md. Internal."""
