"""The stream of a C header, behind the methods of a Python one."""

import ctypes
import math

import numpy as np

import rnnc
from rnnc.backend.c_stream import STATUSES
from rnnc.backend.object_file import object_file
from rnnc.dialects.module.convention import Header
from rnnc.dialects.module.entry import Signature
from rnnc.runtime.memory import aligned_bytes
from tests.backend.c_programs import linked
from tests.rewrites.streaming.streams import joined

_EXPORTS = """#include "net.h"
const long state_bytes = sizeof(net_state);
void *const reset = (void *)net_reset, *const step = (void *)net_step;
#ifdef DERIVED
void *const flush = (void *)net_flush;
#endif
"""


class CStream:
    def __init__(self, module, folder):
        rnnc.Pipeline.default().run(module)
        self.signature = signature = Signature.of(module)
        self.header, self.timing = Header.of(signature), signature.timing
        compiler = ["cc", "-shared", "-fPIC", "-lm", *["-DDERIVED"] * bool(self.timing)]
        path = linked(folder, {"net": object_file(module)}, _EXPORTS, compiler)
        self.library = ctypes.CDLL(str(path))
        self.state = aligned_bytes(ctypes.c_long.in_dll(self.library, "state_bytes").value, 8)
        self.workspace = aligned_bytes(1 << 20, 64)
        self.slots = self.workspace.view(np.int64)
        self.slots[Header.CAPACITY] = len(self.workspace)
        self.untimed = []
        self.reset()

    def reset(self):
        self._function("reset", None)(self.state.ctypes)

    def __call__(self, **inputs):
        inputs = {name: np.ascontiguousarray(x) for name, x in inputs.items()}
        for port, slots in zip(self.signature.inputs, self.header.input_sizes, strict=True):
            if port.name in inputs:
                self.slots[list(slots)] = [inputs[port.name].shape[a] for a in port.dynamic_axes]
        return self._plain_step(inputs) if self.timing is None else self._pieces(inputs)

    def flush(self):
        calls, status = [], None
        while status != 0:
            status, outputs = self._frames("flush", self.untimed)
            calls.append(outputs)
        return self._joined(calls)

    def _plain_step(self, inputs):
        feeding = {state.output for state in self.signature.states}
        ports = zip(self.signature.outputs, self.header.outputs, strict=True)
        results = [(port, slots) for port, slots in ports if port.name not in feeding]
        static = {port: np.empty(port.shape, port.dtype) for port, slots in results if not slots}
        self._call("step", *self._in_order(inputs), *static.values())
        return [self._in_workspace(p, slots) if slots else static[p] for p, slots in results]

    def _in_workspace(self, port, slots):
        offset, *sizes = self.slots[list(slots)]
        shape = [sizes.pop(0) if size is None else size for size in port.shape]
        return np.ndarray(shape, port.dtype, self.workspace, offset).copy()

    def _pieces(self, inputs):
        """C takes at most the frames of one step at a time."""
        timed, calls = {t.name: t for t in self.timing.inputs}, []
        self.untimed = self._in_order({k: x for k, x in inputs.items() if k not in timed})
        steps = max(-(-inputs[name].shape[t.axis] // t.frames) for name, t in timed.items())
        for step in range(max(steps, 1)):
            pieces = {k: [x] for k, x in inputs.items()}
            for name, t in timed.items():
                frames = range(inputs[name].shape[t.axis])[step * t.frames :][: t.frames]
                pieces[name] = [inputs[name].take(frames, t.axis), ctypes.c_int64(len(frames))]
            arguments = [x for own in self._in_order(pieces) for x in own]
            calls.append(self._frames("step", arguments)[1])
        return self._joined(calls)

    def _frames(self, name, arguments):
        ports = self.signature.outputs[: len(self.timing.outputs)]
        rooms = [(np.empty(port.shape, port.dtype), np.zeros((), np.int64)) for port in ports]
        status, outputs = self._call(name, *arguments, *(x for room in rooms for x in room)), []
        for (room, frames), t in zip(rooms, self.timing.outputs, strict=True):
            shape = [*room.shape[: t.axis], int(frames), *room.shape[t.axis + 1 :]]
            outputs.append(room.ravel()[: math.prod(shape)].reshape(shape))
        return status, outputs

    def _joined(self, calls):
        return joined(calls, [timed.axis for timed in self.timing.outputs])

    def _in_order(self, inputs):
        return [inputs[port.name] for port in self.signature.inputs if port.name in inputs]

    def _function(self, name, result):
        return ctypes.CFUNCTYPE(result)(ctypes.c_void_p.in_dll(self.library, name).value)

    def _call(self, name, *arguments):
        passed = (getattr(x, "ctypes", x) for x in (self.state, *arguments, self.workspace))
        status = self._function(name, ctypes.c_int)(*passed)
        if status not in (0, STATUSES["MORE"][0]):
            raise rnnc.RunError(f"status {status}")
        return status
