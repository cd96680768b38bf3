"""Click-through prediction from text, on the simulated marketplace."""
