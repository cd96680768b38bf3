"""The models of a preset, which the experiments and the demo share. Only missing ones are trained."""
