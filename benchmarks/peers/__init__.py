"""Accuracy and one-core speed of other term extractors, beside termdex's models."""
