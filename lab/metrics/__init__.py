"""Metrics: arrays in, numbers out. What is undefined is NaN."""
