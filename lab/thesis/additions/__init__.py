"""Experiments that go beyond the thesis, most of them on real data."""
