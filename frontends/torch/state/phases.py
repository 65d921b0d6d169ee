"""Traces one phase of a module that keeps state, with that state as inputs and outputs.

The calls before it run untraced, which leaves the module as that phase finds it. An op of ours then
stands for the contents of each tensor of the state, so that no slot has to be written to.
"""

from collections import OrderedDict, deque
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rnnc.dialects.module.convention import State
from rnnc.frontends.torch.bridge import torch
from rnnc.frontends.torch.program import Node, Program, Recorded, carrying, next_of
from rnnc.frontends.torch.reader import array_of
from rnnc.frontends.torch.snapshot import Holding, Snapshot
from rnnc.frontends.torch.state.effects import Effects, Substitution
from rnnc.frontends.torch.state.rehearsal import Arguments, Forward, call, others, untraced
from rnnc.frontends.torch.state.search import Plan
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class Phase:
    plan: Plan
    index: int

    def call(self, module: Any, forward: Forward, arguments: Arguments, effects: Effects) -> Any:
        """The outputs of `forward`, and after them the state of the following phase."""
        substitution = Substitution()
        with Snapshot(module).restoring():
            with untraced():
                for _ in range(self.index):
                    call(forward, others(arguments), substitution, Effects(effects))
            holdings, names = self._holdings(module), self.plan.phases[self.index]
            state = {name: holdings[key].value for key, name in names.items()}
            hidden = {name: effects.memory(substitution.current(x)) for name, x in state.items()}
            for name, x in state.items():
                like = substitution.current(x)
                substitution.contents[x] = torch.ops.rnnc.state(name, like.shape, like.dtype)
            outputs = call(forward, arguments, substitution, effects)

            tensors = (x for _, x, *_ in holdings.values() if torch.is_tensor(x))
            _refuse_bypasses(
                hidden, effects.read - effects.memory([*map(substitution.current, tensors)])
            )
            holdings = self._holdings(module)
            left = {
                name: substitution.current(holdings[key].value)
                for key, name in self._left().items()
            }
        return {**outputs, **left} if type(outputs) in (dict, OrderedDict) else (outputs, left)

    def completed(self, program: Program, module: Any) -> Program:
        """`program` is the trace of `call`, and `module` is as it was before any call."""
        names = self.plan.phases[self.index]
        holdings = self._holdings(module) if self.index == 0 else {}
        initial = {name: array_of(holdings[k].value) for k, name in names.items() if k in holdings}
        inputs: dict[str, Recorded] = dict(program.inputs)
        states, nodes = list[State](), list[Node]()
        for node in program.nodes:
            if node.op == "aten.state" and (recorded := node.results[0]) is not None:
                inputs[name := str(node.arguments["name"])] = recorded
                state, node = carrying(name, initial.get(name), node)
                states.append(state)
            nodes.append(node)
        count = len(program.outputs) - len(self._left())
        keys = [*list(program.outputs)[:count], *map(next_of, self._left().values())]
        outputs = dict(zip(keys, program.outputs.values(), strict=True))
        following = self.plan.following(self.index)
        return replace(
            program,
            inputs=inputs,
            nodes=nodes,
            outputs=outputs,
            states=states,
            left=keys[count:],
            following=following,
        )

    def _left(self) -> Mapping[Hashable, str]:
        return self.plan.phases[self.plan.following(self.index)]

    def _holdings(self, module: Any) -> dict[Hashable, Holding]:
        return Snapshot(module).holdings(self.plan.unread)


def _refuse_bypasses(hidden: Mapping[str, set[Any]], read: set[Any]) -> None:
    """The trace would take for a constant what an op has read of a state's old contents."""
    for name, memory in hidden.items():
        if memory & read:
            raise CompileError(
                f"{name!r} is used where no op is given it, such as in a slice: "
                "use its .item(), or an op such as index_select"
            )


def tell_apart_repeats(module: Any) -> None:
    """A queue filled with `[zeros] * n` would otherwise need a phase for each that it loses."""
    for holding in Snapshot(module).holdings().values():
        if type(items := holding.value) in (list, deque):
            seen = set[Any]()
            for index, x in enumerate(list(items)):
                if type(x) is torch.Tensor:
                    items[index] = x.detach() if x in seen else x
                    seen.add(x)
