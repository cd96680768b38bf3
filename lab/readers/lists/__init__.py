"""Lists of words: similarity ratings, analogies and misspellings."""
