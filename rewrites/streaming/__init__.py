"""The state of a module: declaring it, and finding its sizes."""
