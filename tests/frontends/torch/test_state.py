"""State that a module keeps is carried, wherever it lies. The right values are eager PyTorch's."""

import dataclasses
import functools
import logging
import re
import threading
from collections import OrderedDict, deque, namedtuple
from contextvars import ContextVar
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils._pytree import tree_leaves

import rnnc
from rnnc.build import Interpreted, Native, build
from rnnc.frontends.case import Case
from tests.frontends.torch.eager import DYNAMIC, assert_close, check, normal
from tests.helpers.engines import interpreted

pytestmark = pytest.mark.full
X = normal(2, 3)
Pair = namedtuple("Pair", ["first", "second"])


class Keeper(nn.Module):
    """`step(kept, x)`"""

    def __init__(self, step, kept):
        super().__init__()
        self.step, self.kept = step, kept

    def forward(self, x):
        return self.step(self.kept, x)


@dataclasses.dataclass
class Cache:
    h: object


class Slotted:
    __slots__ = ("h", "unset")

    def __init__(self, h):
        self.h = h


def as_module(h):
    module = nn.Module()
    module.h = h
    return module


def as_buffer(h):
    module = nn.Module()
    module.register_buffer("h", h)
    return module


def cyclic(h):
    kept = Cache(h)
    kept.others = [kept, {"again": kept}]
    return kept


def attached_to(holder, h):
    holder.h = h
    return holder


def refused(model, path, reason, sizes=None):
    with pytest.raises(rnnc.CompileError, match=f"state in {re.escape(repr(path))} {reason}"):
        rnnc.from_torch(model, X, sizes)


def carried(model, calls=None, sizes=None, source=None, backend=Interpreted):
    """The eager calls come after the import, so they show too that it left the module unchanged."""
    calls = calls or [X * (step - 1.5) + step for step in range(5)]
    source = source or rnnc.from_torch(model, calls[0], sizes)
    stream = build(source, backend, Case())[0].stream()
    found = [stream(x) for x in calls]
    with torch.no_grad():
        for x, outputs in zip(calls, found, strict=True):
            for output, expected in zip(outputs, tree_leaves(model(x.clone())), strict=True):
                assert_close(output, expected)
    return stream


def replace(kept, x):
    kept.h = x if kept.h is None else kept.h + x
    return kept.h.tanh()


def delay(kept, x):
    y, kept.h = kept.h, x
    return x if y is None else y


def assign_data(kept, x):
    kept.h.data = kept.h + x
    return -kept.h


def assign_row(kept, x):
    kept.h[0] = x[0]
    return -kept.h


def add_without_grad(kept, x):
    with torch.no_grad():
        kept.h += 1
    return kept.h * x


STEPS = [
    replace,
    delay,
    assign_data,
    assign_row,
    add_without_grad,
    lambda kept, x: -kept.h.data.add_(x),
    lambda kept, x: kept.h.detach().view(-1)[1:].mul_(2).sum() + x,
    lambda kept, x: -torch.add(x, kept.h, out=kept.h),
]


@pytest.mark.parametrize(
    ("holder", "step"),
    [
        *((holder, step) for holder in (Cache, as_buffer) for step in STEPS),
        *((holder, replace) for holder in (Slotted, cyclic, lambda h: SimpleNamespace(h=h))),
        (lambda h: attached_to(ModuleType("kept"), h), replace),
        (lambda h: attached_to(torch.ones(1), h), replace),
        (as_module, add_without_grad),
        (lambda h: as_module(nn.Parameter(h)), assign_data),
    ],
)
def test_a_tensor_that_changes(holder, step):
    assert list(carried(Keeper(step, holder(normal(3, 2).T.clone().contiguous()))).state) == [
        "state.kept.h"
    ]


def test_a_tensor_in_a_context_variable():
    kept = ContextVar("h")
    kept.set(X)
    carried(Keeper(lambda kept, x: (kept.set(kept.get() + x), -kept.get())[1], kept))


def remember_the_first(kept, x):
    kept.h = x.clone() if kept.h is None else kept.h
    return x - kept.h


def count(kept, x):
    kept.h = torch.zeros(()) if kept.h is None else kept.h
    return x * kept.h.add_(1)


def use_from_the_second_call(kept, x):
    y, kept.h = kept.h, torch.ones(3) if kept.h is None else kept.h
    return x if y is None else x + y


@pytest.mark.parametrize(
    "step", [replace, delay, remember_the_first, count, use_from_the_second_call]
)
def test_a_state_that_starts_as_none(step):
    carried(nn.Sequential(Keeper(step, Cache(None))))


def push(kept, x):
    kept.append(x)
    return sum(kept)


def push_and_wait(kept, x):
    kept.append(x)
    return kept[-3] if len(kept) > 2 else -x


def rotate(kept, x):
    kept.rotate()
    return kept[0] + x


def swap(kept, x):
    kept.reverse()
    return kept[0].h + x


def add_to_set(kept, x):
    kept.add(-x)
    return sum(kept)


def set_item(kept, x, key=0):
    kept[key] = kept[key] + x
    return -kept[key]


def read_as_a_number(kept, x):
    y, kept[0] = x * kept[0].item(), x.sum()
    return y


def set_array(kept, x):
    kept[0] += 1
    return x * torch.as_tensor(kept[0])


def roll_array(kept, x):
    kept[0] = np.roll(kept[0], 1)
    return x * float(kept[0][0])


def objects(*items):
    array = np.empty(len(items), object)
    for index, item in enumerate(items):
        array[index] = item
    return array


def ring(kept, x):
    """The index comes round, and the counter and the log are never read."""
    y, kept.rows[kept.at] = kept.rows[kept.at], x
    kept.at, kept.calls = (kept.at + 1) % 3, kept.calls + 1
    kept.log.append(y)
    return {"delayed": y, "sum": x + y}


def after_the_first(kept, x):
    kept.h, kept.started = kept.h + x if kept.started else x * 2, True
    return kept.h


def both_in_place(kept, x):
    """Two slots hold one tensor."""
    kept[0].add_(x)
    return -kept[1]


@pytest.mark.parametrize(
    ("step", "kept"),
    [
        (push, deque([X, -X], 2)),
        (push_and_wait, deque(maxlen=3)),
        (rotate, deque([X, -X])),
        (swap, [Cache(X), Cache(-X)]),
        (set_item, objects(X)),
        (functools.partial(set_item, key="h"), OrderedDict(h=X)),
        (lambda k, x: replace(k[1]["a"][0], x), Pair(1, {"a": [Cache(X)]})),
        (lambda k, x: replace(next(iter(k)), x), frozenset([Slotted(X)])),
        (read_as_a_number, [torch.ones(())]),
        (ring, SimpleNamespace(rows=[X, -X, 2 * X], at=0, calls=0, log=[])),
        (after_the_first, SimpleNamespace(h=X, started=False)),
        (both_in_place, (X.clone(),) * 2),
    ],
)
def test_a_container_that_changes(step, kept):
    carried(Keeper(step, kept))


def alternate(kept, x):
    kept.h = kept.h is not True
    return x * 2 if kept.h else x


def warm_up(kept, x):
    kept.h = min(kept.h + 1, 3)
    return x * torch.tensor(kept.h)


def mark_the_start(kept, x):
    y, kept.started = x if hasattr(kept, "started") else -x, 1
    return y


@pytest.mark.parametrize(("step", "h"), [(alternate, False), (warm_up, 0), (mark_the_start, None)])
def test_python_values_as_the_only_state(step, h):
    assert list(carried(Keeper(step, Cache(h))).state) == ["rnnc.phase"]


@functools.cache
def is_slow():
    return True


def warn_once(kept, x):
    if not kept.h and is_slow():
        logging.getLogger("keeper").warning("slow")
    kept.h, kept.shape, h = True, tuple(x.shape), x[0]
    for row in x:
        h = h.tanh() + row * x.argmax().item()
    return h


def cache_by_length(kept, x):
    if kept.h is None or kept.h < x.size(0):
        kept.h, kept.table = x.size(0), torch.arange(x.size(0))[:, None]
    return x * kept.table[: x.size(0)]


@pytest.mark.parametrize("step", [warn_once, cache_by_length])
def test_python_values_that_make_no_call_differ_are_no_state(step):
    check(Keeper(step, Cache(None)), [(X,), (normal(5, 3),)], [{0: DYNAMIC}], engines=[interpreted])


def test_a_queue_of_one_repeated_tensor_has_one_phase():
    assert len(carried(Keeper(push, deque([X] * 40, 40))).state) == 39


def grow(kept, x):
    kept.h = torch.cat([kept.h, x])
    return kept.h.sum(0)


def average(kept, x):
    kept.h, kept.calls = kept.h + x, kept.calls + 1
    return kept.h / kept.calls


def count_in_python(kept, x):
    kept.h += 1
    return x * kept.h


def scale_by_the_last_length(kept, x):
    kept.h, kept.length = kept.h + x.sum(0) * kept.length, x.shape[0]
    return kept.h


@pytest.mark.parametrize(
    ("step", "kept", "path", "reason"),
    [
        (push, [], "kept", "never settles"),
        (push_and_wait, [], "kept", "never settles"),
        (add_to_set, set(), "kept", "never settles"),
        (grow, Cache(X), "kept.h", "never settles"),
        (average, SimpleNamespace(h=X, calls=0), "kept.calls", "never settles"),
        (count_in_python, Cache(0), "kept.h", "never settles"),
        (set_array, np.ones((1, 3), np.float32), "kept", "is a NumPy array"),
        (roll_array, [np.arange(3.0)], "kept", "is a NumPy array"),
        (lambda k, x: -torch.from_numpy(k).add_(x), X.numpy().copy(), "kept", "is a NumPy array"),
        (both_in_place, [h := X.clone(), h[0]], "kept", "shares its memory"),
    ],
)
def test_what_cannot_be_carried_is_refused_and_left_as_it_was(step, kept, path, reason):
    before = repr(kept)
    refused(Keeper(step, kept), path, reason)
    assert repr(kept) == before


def test_a_size_of_an_earlier_call_is_refused():
    model = Keeper(scale_by_the_last_length, SimpleNamespace(h=X[0], length=1))
    refused(model, "kept.length", "is a dynamic size", [{0: DYNAMIC}])


TOTAL = X
SETTINGS = ModuleType("settings")
SETTINGS.h = X


def in_a_global(_, x):
    global TOTAL
    TOTAL = TOTAL + x
    return TOTAL


def in_another_module(_, x):
    SETTINGS.h = SETTINGS.h + x
    return SETTINGS.h


def in_a_default(_, x, kept=Cache(X)):  # noqa: B008
    return replace(kept, x)


class Shared(nn.Module):
    h = X

    def forward(self, x):
        return replace(Shared, x)


def test_state_outside_the_module():
    h, local = X, threading.local()
    local.h = X

    @torch.no_grad()
    def in_a_closure(_, x):
        nonlocal h
        h = h + x
        return h

    for model, path in [
        (Keeper(in_a_closure, None), "in_a_closure.<closure>.h"),
        (Keeper(lambda *args: in_a_global(*args), None), f"{__name__}.TOTAL"),
        (Keeper(in_another_module, None), "settings.h"),
        (Keeper(in_a_default, None), "in_a_default.<defaults>[0].h"),
        (Keeper(replace, local), "kept.h"),
        (Keeper(lambda step, x: step(x), functools.partial(replace, Cache(X))), "kept[0].h"),
        (Shared(), "Shared.h"),
    ]:
        assert list(carried(model).state) == [f"state.{path}"]


def test_state_that_a_hook_keeps_through_a_reference_to_the_module():
    layer = nn.Linear(3, 3)
    layer.h = None
    layer.register_forward_hook(lambda _, args, y: replace(layer, y))
    carried(layer)


class Assigned(nn.Module):
    """Export has its own handling of an assignment to a buffer of the outermost module."""

    def __init__(self, h):
        super().__init__()
        self.register_buffer("h", h)

    def forward(self, x):
        return replace(self, x)


@pytest.mark.parametrize("h", [X, None])
def test_an_assignment_to_a_buffer(h):
    carried(Assigned(h))


def test_a_buffer_of_an_exported_program(tmp_path):
    model = Keeper(assign_row, as_buffer(X.clone()))
    torch.export.save(torch.export.export(model, (X,)), tmp_path / "m.pt2")
    assert list(carried(model, source=tmp_path / "m.pt2").state) == ["state.kept.h"]


def test_the_state_of_a_recurrent_layer():
    def step(kept, x):
        y, kept.h = kept.lstm(x, kept.h)
        return y

    kept = as_module(None)
    kept.lstm = nn.LSTM(3, 5)
    calls = [normal(steps, 3, 3) for steps in (4, 1, 6)]
    source = rnnc.from_torch(
        model := Keeper(step, kept), normal(2, 2, 3), [{0: DYNAMIC, 1: DYNAMIC}]
    )
    stream = carried(model, calls, source=source, backend=Native())
    assert stream.state["state.kept.h[1]"].shape == (1, 3, 5)
    with pytest.raises(rnnc.RunError, match=r"'state.kept.h\[0\]' has size 3, but"):
        stream(normal(4, 2, 3))


def test_state_that_the_body_of_a_branch_closes_over():
    def step(kept, x):
        y = torch.cond(x.sum() > 0, lambda x: x + kept.h, lambda x: x - kept.h, (x,))
        kept.h = y
        return y

    carried(Keeper(step, Cache(X)))


def test_a_complex_state():
    def step(kept, x):
        kept.h = kept.h * (0.5 + 0.25j) + x
        return kept.h.imag

    carried(Keeper(step, Cache(torch.complex(X, -X))))


def test_a_count_in_a_tensor_may_choose_rows_but_not_as_the_bound_of_a_slice():
    def step(choose, kept, x):
        kept.h = (kept.h + 1) % 2
        return choose(x, kept.h).sum(0)

    def stale(kept, x):
        y, kept.h = x[: kept.h].sum(0), (kept.h + 1) % 2
        return y

    carried(
        Keeper(functools.partial(step, lambda x, n: x.index_select(0, n)), Cache(torch.tensor([0])))
    )
    with pytest.raises(rnnc.CompileError, match=r"'state.kept.h' is used where no op is given it"):
        rnnc.from_torch(Keeper(stale, Cache(torch.tensor(1))), X)


class Reader(nn.Module):
    """It reads all kinds of object, fills caches, and leaves behind what no call reads."""

    offset = normal(3)

    def __init__(self):
        super().__init__()
        self.linear, self.gain, self.array = nn.Linear(3, 3), normal(3), np.ones(3, np.float32)
        self.parts = cyclic(deque([Slotted(normal(3))], 1))
        self.mask, self.tables, self.last, self.log, self.calls = None, {}, None, [], 0
        self.logger = logging.getLogger("reader")

    def forward(self, x):
        self.gain, self.last, self.calls = self.gain.to(x).detach(), x.tanh(), self.calls + 1
        self.mask = x.new_ones(3, 3).triu_() if self.mask is None else self.mask
        self.turned, self.alias = self.linear.weight.t(), self.linear
        table = self.tables.setdefault("steps", torch.arange(3))
        y = self.last @ self.mask @ self.turned * self.gain * table * x.argmax().item()
        y = self.alias(y) + self.parts.h[0].h + self.offset + torch.from_numpy(self.array)
        self.log.append(("y", y))
        return y


def test_a_module_whose_calls_do_not_depend_on_each_other_compiles_and_is_unchanged():
    model = Reader()
    attributes, calls = dict(vars(model)), [(X,), (normal(5, 3),), (-X,)]
    module = rnnc.from_torch(model, X, [{0: DYNAMIC}])
    assert "rnnc.state" not in module.attributes
    assert list(vars(model)) == list(attributes)
    assert all(vars(model)[name] is value for name, value in attributes.items())
    assert (model.tables, model.log, list(model.children())) == ({}, [], [model.linear])
    check(model, calls, source=module, engines=[interpreted])
    check(model, calls, [{0: DYNAMIC}], engines=[interpreted])
