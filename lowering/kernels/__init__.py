"""From `kernel.launch` to vector loops: axes, tiles, packed weights, then the loop nest."""
