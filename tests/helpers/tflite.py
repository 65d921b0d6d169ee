"""Builds TFLite and Circle files from their schemas, and runs TFLite files on LiteRT.

    g = Graph()
    x = g.input([1, 4])
    y = g.op("FULLY_CONNECTED", [x, weights, None], [1, 3], fusedActivationFunction=RELU)
    path = g.write(tmp_path, y)

An operand is a tensor's index, an array or a list for a constant, or `None`. An output is a shape,
for a tensor of the first operand's type, or the index of one that `tensor` has declared.
"""

import flatbuffers
import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from rnnc.frontends.tflite.schemas import schema_of

NONE, RELU, RELU_N1_TO_1, RELU6, TANH = range(5)
SAME, VALID = range(2)
_OPTIONS = {
    **dict.fromkeys(["AVERAGE_POOL_2D", "MAX_POOL_2D", "L2_POOL_2D"], "Pool2D"),
    **dict.fromkeys(["MEAN", "SUM", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_PROD"], "Reducer"),
    **dict.fromkeys(["REDUCE_ANY", "REDUCE_ALL"], "Reducer"),
    "UNIDIRECTIONAL_SEQUENCE_RNN": "SequenceRNN",
    "L2_NORMALIZATION": "L2Norm",
    "CONV_3D_TRANSPOSE": "Conv3D",
}


class Index(int):
    """Of a tensor."""


class Graph:
    """A subgraph. The first is the model's own, and `subgraph()` adds others."""

    def __init__(self, identifier=b"TFL3", main=None):
        self.identifier, self.schema = identifier, schema_of(identifier)
        self.model = main.model if main else self._new("Model", version=3, subgraphs=[])
        if main is None:
            self.model.operatorCodes, self.model.buffers = [], [self._new("Buffer")]
        self.index = len(self.model.subgraphs)
        self.graph = self._new("SubGraph", tensors=[], inputs=[], outputs=[], operators=[])
        self.model.subgraphs.append(self.graph)

    def _new(self, table, **fields):
        made = self.schema[f"{table}T"]()
        assert fields.keys() <= vars(made).keys(), f"{table} has {list(vars(made))}"
        vars(made).update(fields)
        return made

    def subgraph(self):
        return Graph(self.identifier, self)

    def tensor(self, shape, dtype="float32", scale=None, zero_point=0, axis=0, **fields):
        """A size may be `(n,)`, which is dynamic. `dtype` may be a name of the schema's."""
        name = dtype if isinstance(dtype, str) else np.dtype(dtype).name
        fields.setdefault("name", f"t{self.index}_{len(self.graph.tensors)}")
        fields["shape"] = [size[0] if isinstance(size, tuple) else size for size in shape]
        if any(isinstance(size, tuple) for size in shape):
            fields["shapeSignature"] = [-1 if isinstance(size, tuple) else size for size in shape]
        if scale is not None:
            scale = np.array(scale, np.float32, ndmin=1)
            fields["quantization"] = self._new(
                "QuantizationParameters",
                scale=scale,
                zeroPoint=np.broadcast_to(zero_point, scale.shape).astype(np.int64),
                quantizedDimension=axis,
            )
        type = getattr(self.schema["TensorType"], name.upper())
        self.graph.tensors.append(self._new("Tensor", type=type, **fields))
        return Index(len(self.graph.tensors) - 1)

    def input(self, shape, dtype="float32", **fields):
        self.graph.inputs.append(index := self.tensor(shape, dtype, **fields))
        return index

    def variable(self, shape, dtype="float32", **fields):
        return self.tensor(shape, dtype, isVariable=True, **fields)

    def constant(self, values, **fields):
        """Python's numbers are float32 and int32."""
        array = np.asarray(values)
        if not isinstance(values, np.ndarray | np.generic) and array.dtype != bool:
            array = array.astype(np.float32 if array.dtype.kind == "f" and array.size else np.int32)
        self.model.buffers.append(self._new("Buffer", data=np.frombuffer(array.tobytes(), "u1")))
        fields = {"shape": array.shape, "dtype": array.dtype} | fields
        return self.tensor(buffer=len(self.model.buffers) - 1, **fields)

    def op(self, name, inputs, /, *outputs, intermediates=(), custom=None, **options):
        """Gives the only output, or a list. Options have the names of the generated classes."""
        inputs = [
            -1 if x is None else x if isinstance(x, Index) else self.constant(x) for x in inputs
        ]
        outputs = [
            x if isinstance(x, Index) else self.tensor(x, self.type_of(inputs[0])) for x in outputs
        ]
        builtin, _, custom_name = name.partition(":")
        code = getattr(self.schema["BuiltinOperator"], builtin)
        self.model.operatorCodes.append(
            self._new(
                "OperatorCode",
                builtinCode=code,
                deprecatedBuiltinCode=min(code, 127),
                customCode=custom_name or None,
                version=2 if name == "BROADCAST_TO" else 1,
            )
        )
        operator = self._new("Operator", inputs=inputs, outputs=outputs, customOptions=custom)
        operator.opcodeIndex = len(self.model.operatorCodes) - 1
        operator.intermediates = list(intermediates) or None
        wanted = _OPTIONS.get(name, name.replace("_", "")).lower() + "options"
        for union in ("BuiltinOptions", "BuiltinOptions2"):
            for kind, table in self.schema.names(union).items():
                if table.lower() == wanted:
                    setattr(operator, f"b{union[1:]}Type", kind)
                    setattr(operator, f"b{union[1:]}", self._new(table, **options))
                    options = {}
        assert not options, f"{name} has no options"
        self.graph.operators.append(operator)
        return outputs[0] if len(outputs) == 1 else outputs

    def type_of(self, index):
        return self.schema.names("TensorType")[self.graph.tensors[index].type]

    def returning(self, *outputs):
        """Gives the subgraph's index."""
        self.graph.outputs = list(outputs)
        return self.index

    def content(self):
        builder = flatbuffers.Builder(1024)
        builder.Finish(self.model.Pack(builder), self.identifier)
        return bytes(builder.Output())

    def write(self, folder, *outputs):
        self.returning(*outputs)
        path = folder / ("model.tflite" if self.identifier == b"TFL3" else "model.circle")
        path.write_bytes(self.content())
        return path


class LiteRT:
    """A file on LiteRT's reference kernels. Each call is an `invoke()`, so variables carry over."""

    def __init__(self, path, resolver=OpResolverType.BUILTIN_REF):
        self.interpreter = Interpreter(str(path), experimental_op_resolver_type=resolver)
        self.interpreter.allocate_tensors()

    def __call__(self, *inputs):
        """The outputs in the file's order, of inputs in the file's order."""
        interpreter = self.interpreter
        pairs = list(zip(interpreter.get_input_details(), inputs, strict=True))
        if any(tuple(port["shape"]) != x.shape for port, x in pairs):
            for port, x in pairs:
                interpreter.resize_tensor_input(port["index"], x.shape)
            interpreter.allocate_tensors()
        for port, x in pairs:
            interpreter.set_tensor(port["index"], x)
        interpreter.invoke()
        return [interpreter.get_tensor(x["index"]) for x in interpreter.get_output_details()]
