"""The ONNX importer. `table` says how an op is added."""
