"""Finds the technical terms in scholarly abstracts and indexes them beside the papers."""
