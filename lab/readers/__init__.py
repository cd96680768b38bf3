"""Readers that every subject shares: files in, clean Python values out."""
