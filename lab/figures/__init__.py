"""Figures: a table in, a plotly figure out."""
