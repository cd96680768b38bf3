"""The rankers. Each takes a query and a number of hits, and gives the best documents of an index."""
