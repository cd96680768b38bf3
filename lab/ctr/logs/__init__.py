"""Click logs: their columns, their periods and their shards."""
