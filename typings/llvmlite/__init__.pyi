"""llvmlite has no annotations. These stubs tell pyright to take every name in it as `Any`."""
