"""rnnc behind the interface of `onnx.backend.base`, which ONNX's own test suite drives."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import onnx
from onnx import helper
from onnx.backend import base

from rnnc.api import compile
from rnnc.runtime.model import Model
from rnnc.support.errors import CompileError


class BackendRep(base.BackendRep):
    def __init__(self, model: Model):
        self.model = model

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        """The outputs for a dict of inputs, a list of them, or the only one."""
        if isinstance(inputs, Mapping):
            outputs = self.model.run(None, cast(Mapping[str, object], inputs))
        elif isinstance(inputs, list | tuple):
            outputs = self.model(*cast(Sequence[object], inputs))
        else:
            outputs = self.model(inputs)
        names = [info.name for info in self.model.get_outputs()]
        return base.namedtupledict("Outputs", names)(*outputs)


class Backend(base.Backend):
    @classmethod
    def supports_device(cls, device: str) -> bool:
        return device.partition(":")[0] == "CPU"

    @classmethod
    def prepare(cls, model: onnx.ModelProto, device: str = "CPU", **kwargs: Any) -> BackendRep:
        """Further arguments go to `rnnc.compile`. The cache is off unless they ask for it."""
        if not cls.supports_device(device):
            raise CompileError(f"the device must be 'CPU', found {device!r}")
        # ONNX's test runner hands each case's tolerances to the back end.
        options = {key: value for key, value in kwargs.items() if key not in ("rtol", "atol")}
        options.setdefault("cache", False)
        return BackendRep(compile(model, **options))

    @classmethod
    def run_node(
        cls,
        node: onnx.NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Sequence[tuple[np.dtype[Any], tuple[int, ...]]] | None = None,
        **kwargs: Any,
    ) -> tuple[Any, ...]:
        """Run one node, on an array for each input that it does not leave out."""
        names = filter(None, node.input)
        arrays = dict(zip(names, map(np.asarray, inputs), strict=True))
        arguments = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in arrays.items()
        ]
        results = [helper.make_empty_tensor_value_info(name) for name in node.output if name]
        opset = helper.make_opsetid("", kwargs.pop("opset_version", onnx.defs.onnx_opset_version()))
        graph = helper.make_graph([node], node.op_type, arguments, results)
        model = helper.make_model(graph, opset_imports=[opset])
        return cls.prepare(model, device, **kwargs).run(arrays)


is_compatible = Backend.is_compatible
prepare = Backend.prepare
run_model = Backend.run_model
run_node = Backend.run_node
supports_device = Backend.supports_device
