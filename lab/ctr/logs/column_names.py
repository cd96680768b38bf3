"""Columns that the click models name in their declarations, which must not import pandas."""

SIDES = {"query": "queries", "title": "ads"}  # a log has both sides of text, or one: its column, and its name in prose
CATEGORIES = ("advertiser", "campaign", "ad_group", "match_type")
