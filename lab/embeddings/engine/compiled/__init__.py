"""The fast CPU path of the built-in methods. Their classes in `methods/` are the definitions."""
