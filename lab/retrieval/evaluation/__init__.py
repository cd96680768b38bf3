"""Comparing rankers on judged queries."""
