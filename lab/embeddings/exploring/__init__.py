"""Looking around in word vectors."""
