"""Readers: files in, clean Python values out."""
