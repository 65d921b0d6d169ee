"""Times kernels inside their model, and the machine that they run on."""
