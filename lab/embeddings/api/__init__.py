"""The public functions for word vectors. `lab` itself exports them."""
