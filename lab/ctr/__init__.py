"""Click-through models, and the simulated marketplace that they are tried on."""
