"""Moving slices and transposes out of the way of kernels, and making layouts of them."""
