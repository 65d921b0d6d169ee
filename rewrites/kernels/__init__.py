"""Our own claims on composites. Each module here calls `register_kernel`, and is found."""
