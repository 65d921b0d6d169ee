"""Runs the program after every pass, to name the first pass that changes a result."""

from collections.abc import Mapping
from contextlib import suppress

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.build import Interpreted, Native, Program
from rnnc.dialects.elements import Array
from rnnc.dialects.entry import TENSOR_TYPES, Signature
from rnnc.runtime.model import Model
from rnnc.support.errors import CompileError, Error
from rnnc.tools.comparison import disagreement


class CheckEach:
    """Holds the outputs after each pass to those before the first."""

    def __init__(self, module: ModuleOp, inputs: Mapping[str, Array], tolerance: float):
        self._inputs = inputs
        self._tolerance = tolerance
        self._names = [port.name for port in Signature.of(module).outputs]
        self._checked = module.clone()
        self._expected = self._outputs(module)

    def __call__(self, step: ModulePass, module: ModuleOp) -> None:
        if module.is_structurally_equivalent(self._checked):
            return
        self._checked = module.clone()
        try:
            outputs = self._outputs(module)
        except Error as error:
            raise CompileError(f"after the pass {step.name} the program fails: {error}") from None
        difference = disagreement(self._names, outputs, self._expected, self._tolerance)
        if difference is not None:
            raise CompileError(f"the pass {step.name} changed a result: {difference}")

    def _outputs(self, module: ModuleOp) -> list[Array]:
        """Below the tensor level, a copy goes the rest of the way through the default passes."""
        if TENSOR_TYPES not in module.attributes:
            # The interpreter refuses with a `CompileError` an op that has no meaning in NumPy.
            with suppress(CompileError):
                return self._run(Interpreted(module))
        return self._run(Native()(module.clone()))

    def _run(self, program: Program) -> list[Array]:
        return Model(program.interface, program.run).run(None, self._inputs)
