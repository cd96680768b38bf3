"""Scoring click models, and comparing them on a log."""
