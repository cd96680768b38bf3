"""MOE and the retrofit: vectors that survive a misspelling."""
