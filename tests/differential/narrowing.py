"""Makes a model of 16-bit floats from one of float32. ONNX Runtime has few kernels for them."""

import numpy as np
from onnx import helper, numpy_helper

from rnnc.frontends.onnx.ordering import subgraphs


class Narrowing:
    """float32 becomes `floats`. If that is narrower, float64 becomes float32."""

    def __init__(self, floats):
        pairs = [] if floats == np.float32 else [(np.float32, floats), (np.float64, np.float32)]
        self._dtypes = {np.dtype(wide): np.dtype(narrow) for wide, narrow in pairs}

    def array(self, array):
        return array.astype(self._dtypes.get(array.dtype, array.dtype))

    def rewrite(self, graph):
        for port in (*graph.input, *graph.output):
            is_list = port.type.HasField("sequence_type")
            tensor = (port.type.sequence_type.elem_type if is_list else port.type).tensor_type
            tensor.elem_type = self._code(tensor.elem_type)
        tensors = list(graph.initializer)
        for node in graph.node:
            for attribute in node.attribute:
                if attribute.name in ("to", "dtype"):
                    attribute.i = self._code(attribute.i)
                if attribute.HasField("t"):
                    tensors.append(attribute.t)
            for inner in subgraphs(node):
                self.rewrite(inner)
        for tensor in tensors:
            array = self.array(numpy_helper.to_array(tensor))
            tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))

    def _code(self, code):
        dtype = helper.tensor_dtype_to_np_dtype(code)
        return helper.np_dtype_to_tensor_dtype(self._dtypes.get(dtype, dtype))
