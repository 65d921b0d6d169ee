"""A compiler for recurrent neural networks."""
