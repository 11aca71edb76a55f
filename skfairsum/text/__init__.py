"""Texts to sentences and back. Internal."""
