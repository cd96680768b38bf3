"""Experiments: a preset in, tidy tables out. Each trains only the runs that are missing."""
