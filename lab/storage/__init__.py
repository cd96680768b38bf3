"""Where the lab keeps things: runs, and the files that it writes for a user."""
