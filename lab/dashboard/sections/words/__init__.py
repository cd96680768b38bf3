"""The parts of the pages that are about word vectors and misspellings."""
