"""A map of a whole vocabulary or catalog: its layout, its clusters, and the page that shows it."""
