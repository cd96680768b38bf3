"""Correcting whole queries: a best guess for search, and a calibrated decision for people."""
