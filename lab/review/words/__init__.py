"""An account's words: their languages, their typos, their vectors and the queries that hold them."""
