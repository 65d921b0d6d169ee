"""What a WHILE has to carry. A file carries all that the body reads, weights included."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rnnc.dialects.builder import Tensor, Tensors
from rnnc.frontends.tflite.model import Slot, Subgraph
from rnnc.frontends.tflite.node import Node
from rnnc.frontends.tflite.scope import Scope, Value, Variable, tensors_in
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class Loop:
    """Its values go by their positions. The states in the IR are some of them, then `variables`."""

    scope: Scope
    test: Subgraph
    body: Subgraph
    initial: Sequence[Value]
    changing: Sequence[int]
    """Those that change, and that something needs."""
    variables: Sequence[Variable]

    @staticmethod
    def of(node: Node) -> Loop:
        test, body = node.subgraph("cond_subgraph_index"), node.subgraph("body_subgraph_index")
        scope, initial, outputs = node.scope, node.arguments(), node.operator.outputs
        if {len(x) for x in (test.inputs, body.inputs, body.outputs, outputs)} != {len(initial)}:
            raise CompileError(f"its subgraphs and outputs do not fit its {len(initial)} inputs")
        effects = [*scope.model.effects(test), *scope.model.effects(body)]
        written = [slot for operator in effects for slot in operator.reads]
        tested = test.needed_for([*test.outputs, *written])
        rows = zip(body.inputs, test.inputs, outputs, strict=True)
        roots = [own for own, other, last in rows if other in tested or last in node.wanted]
        following = dict(zip(body.inputs, body.outputs, strict=True))
        needed = body.needed_for([*roots, *written], following)
        changing = [i for i, x in enumerate(body.inputs) if x in needed and following[x] is not x]
        return Loop(scope, test, body, initial, changing, list(scope.variables) if effects else [])

    def carried(self, scope: Scope, values: Sequence[Value]) -> list[Tensor]:
        variables = [scope.variables[variable] for variable in self.variables]
        return [*tensors_in(values, "the values that a loop changes"), *variables]

    def entered(self, positions: Sequence[int], states: Tensors) -> tuple[Scope, dict[Slot, Value]]:
        """The scope of a step, and the inputs of the body."""
        values = dict(enumerate(self.initial)) | dict(zip(positions, states, strict=False))
        variables = dict(zip(self.variables, states[len(positions) :], strict=True))
        return self.scope.holding(variables), dict(
            zip(self.body.inputs, values.values(), strict=True)
        )

    def left(self, positions: Sequence[int], states: Tensors) -> dict[int, Value]:
        for variable, x in zip(self.variables, states[len(positions) :], strict=True):
            self.scope.assign(variable, x)
        return dict(zip(positions, states, strict=False))
