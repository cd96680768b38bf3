"""Search by the words themselves: their analysis, the inverted index, and the correction of a query."""
