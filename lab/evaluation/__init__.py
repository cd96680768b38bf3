"""Evaluation: models and test items in, tidy tables out."""
