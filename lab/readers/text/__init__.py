"""Running text: what a word is, and the corpora."""
