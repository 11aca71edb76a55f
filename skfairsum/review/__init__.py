"""Explanations, overrides and the review page. Internal, but for `Explanation`."""
