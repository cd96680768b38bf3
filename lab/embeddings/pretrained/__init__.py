"""Word vectors from a pretrained sentence encoder. This is our addition to the thesis."""
