"""Scoring word vectors on similarity, analogies, misspellings and tagging."""
