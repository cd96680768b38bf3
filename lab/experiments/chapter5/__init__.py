"""Click-through prediction from text, on the simulated marketplace and on two real datasets."""
