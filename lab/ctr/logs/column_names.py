"""The columns of a click log that hold its texts and its categories."""

SIDES = {"query": "queries", "title": "ads"}  # a log has both sides of text, or one: its column, and its name in prose
CATEGORIES = ("advertiser", "campaign", "ad_group", "match_type")
