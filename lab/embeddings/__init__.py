"""Word vectors: the trainers, and the vectors that they yield."""
