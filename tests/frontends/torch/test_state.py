"""State that a module keeps is refused by its path, wherever it lies, and is left as it was."""

import dataclasses
import functools
import logging
import re
import threading
from collections import OrderedDict, deque, namedtuple
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

import rnnc
from tests.frontends.torch.eager import DYNAMIC, check, normal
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


def refused(model, path):
    with pytest.raises(rnnc.CompileError, match=f"(state in|writes to) {re.escape(repr(path))}"):
        rnnc.from_torch(model, X)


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
        *((holder, step) for holder in (Cache, as_module, as_buffer) for step in STEPS),
        *((holder, replace) for holder in (Slotted, cyclic, lambda h: SimpleNamespace(h=h))),
    ],
)
def test_a_tensor_that_changes(holder, step):
    h = torch.ones(2, 3)
    kept = holder(h)
    refused(Keeper(step, kept), "kept.h")
    assert kept.h is h
    assert h.tolist() == [[1] * 3] * 2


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
    refused(nn.Sequential(Keeper(step, kept := Cache(None))), "0.kept.h")
    assert kept.h is None


def push(kept, x):
    kept.append(x)
    return sum(kept)


def push_and_wait(kept, x):
    kept.append(x)
    return kept[-9] if len(kept) > 8 else -x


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


@pytest.mark.parametrize(
    ("step", "kept", "path"),
    [
        (push, [], "kept"),
        (push, deque([X, -X], 2), "kept"),
        (push_and_wait, [], "kept"),
        (push_and_wait, deque(maxlen=9), "kept"),
        (rotate, deque([X, -X]), "kept"),
        (swap, [Cache(X), Cache(-X)], "kept[1].h"),
        (add_to_set, set(), "kept"),
        (set_item, objects(X), "kept"),
        (functools.partial(set_item, key="h"), OrderedDict(h=X), "kept['h']"),
        (lambda k, x: replace(k[1]["a"][0], x), Pair(1, {"a": [Cache(X)]}), "kept[1]['a'][0].h"),
        (lambda k, x: replace(next(iter(k)), x), frozenset([Slotted(X)]), "kept.h"),
        (read_as_a_number, [torch.ones(())], "kept"),
        (set_array, np.ones((1, 3), np.float32), "kept"),
        (roll_array, [np.arange(3.0)], "kept"),
        (lambda kept, x: -torch.from_numpy(kept).add_(x), np.ones((2, 3), np.float32), "kept"),
    ],
)
def test_a_container_that_changes(step, kept, path):
    before = repr(kept), list(map(id, kept)) if not isinstance(kept, np.ndarray) else None
    refused(Keeper(step, kept), path)
    assert before[0] == repr(kept)
    assert before[1] is None or before[1] == list(map(id, kept))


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

    refused(Keeper(in_a_closure, None), "in_a_closure.<closure>.h")
    refused(Keeper(lambda *args: in_a_global(*args), None), f"{__name__}.TOTAL")
    refused(Keeper(in_another_module, None), "settings.h")
    refused(Keeper(in_a_default, None), "in_a_default.<defaults>[0].h")
    refused(Keeper(replace, local), "kept.h")
    refused(Keeper(lambda step, x: step(x), functools.partial(replace, Cache(X))), "kept[0].h")
    refused(Shared(), "Shared.h")
    assert all(x is X for x in (h, TOTAL, SETTINGS.h, Shared.h, local.h))


def test_state_that_a_hook_keeps_through_a_reference_to_the_module():
    layer = nn.Linear(3, 3)
    layer.h = None
    layer.register_forward_hook(lambda _, args, y: replace(layer, y))
    refused(layer, "h")
    assert layer.h is None


def test_the_state_of_a_recurrent_layer():
    def step(kept, x):
        y, kept.h = kept.lstm(x, kept.h)
        return y

    for h in (None, tuple(normal(2, 1, 5))):
        kept = as_module(h)
        kept.lstm = nn.LSTM(3, 5)
        refused(Keeper(step, kept), "kept.h")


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
    assert list(vars(model)) == list(attributes)
    assert all(vars(model)[name] is value for name, value in attributes.items())
    assert (model.tables, model.log, list(model.children())) == ({}, [], [model.linear])
    check(model, calls, source=module, engines=[interpreted])
    check(model, calls, [{0: DYNAMIC}], engines=[interpreted])
