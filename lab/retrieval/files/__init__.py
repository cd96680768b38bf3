"""Readers of catalogs and of relevance judgments."""
