"""The entries of the table of ONNX ops, by family."""
