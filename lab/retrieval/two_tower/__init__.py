"""Two-tower vectors, our addition: subword vectors that learn to match queries with a catalog's documents."""
