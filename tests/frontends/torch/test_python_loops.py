"""A Python loop of a dynamic length is right at every length, or is refused at the user's line."""

import itertools
import math

import pytest
import torch
from torch import nn

import rnnc
from tests.frontends.torch import eager
from tests.frontends.torch.eager import DYNAMIC, normal
from tests.helpers.engines import compiled, interpreted

pytestmark = pytest.mark.full
LENGTHS = (1, 2, 3, 8, 103)


class Net(nn.Module):
    def __init__(self, function):
        super().__init__()
        torch.manual_seed(0)
        self.function = function
        self.lstm, self.gru, self.mix = nn.LSTMCell(3, 3), nn.GRUCell(3, 3), nn.Linear(3, 3)
        self.table = nn.Parameter(normal(200, 3))

    def forward(self, x):
        return self.function(self, x)


def traced(function, steps=4, axes=(0, 1)):
    net = Net(function).eval()
    sizes = (dict.fromkeys(axes, DYNAMIC),) if axes else None
    return net, rnnc.from_torch(net, (normal(2, steps, 3),), dynamic_shapes=sizes)


def check(net, module, lengths, engine=interpreted):
    calls = [(normal(2, steps, 3),) for steps in lengths]
    with torch.no_grad():
        eager.check(net, calls, source=module, engines=[engine])


def from_none(self, x):
    state, ys = None, []
    for t in range(x.size(1)):
        state = self.lstm(x[:, t], state)
        ys.append(state[0])
    return torch.stack(ys, 1), state[1]


def written_in_place(self, x):
    h, out = torch.zeros_like(x[:, 0]), torch.zeros_like(x)
    for t in range(x.shape[1]):
        h = torch.lerp(x[:, t], h, x[:, t].sigmoid())
        out[:, t] = h
    return out


def stacked_cells(self, x):
    states, ys = [None, None], []
    for row in x.unbind(1):
        for n in range(2):
            row = states[n] = self.gru(row, states[n])
        ys += [row.unsqueeze(1)]
    return torch.cat(ys, dim=1)


def backwards(self, x):
    h, ys, out = x.new_zeros(x.size(0), 3), [], x.clone()
    for t in reversed(range(x.size(1))):
        h = self.gru(x[:, t], h)
        ys.insert(0, h)
    for t in range(x.size(1) - 1, -1, -1):
        h = self.mix(h).tanh() + ys[t]
        out[:, t] += h
    return out


def loop_over_a_list(self, x):
    h, hs, ys = x[:, 0], [], []
    for row in x.transpose(0, 1):
        h = self.gru(row, h)
        hs.append(h)
    for row, earlier in zip(reversed(hs), x.unbind(1)):  # noqa: B905
        ys.append(h := (h * row + earlier).tanh())
    return torch.stack(ys[::-1], -1), hs[-1], hs[0]


def first_step_differs(self, x):
    ys = []
    for t, row in enumerate(x.unbind(1)):
        ys.append(row if t == 0 else self.mix(ys[-1]).tanh() + row)
    return torch.stack(ys)


def from_the_second_step(self, x):
    hs = [h := x[:, 0]]
    for t in range(1, x.size(1)):
        h = h * 0.5 + x[:, t] - x[:, t - 1]
        hs.append(h)
    return torch.stack(hs, 1), h


def every_other_step(self, x):
    steps, total = x.size(1), 0
    for t in range(0, steps, 2):
        total = total + x[:, t] / steps
    return total


def uses_the_step(self, x):
    mean, lengths = torch.zeros_like(x[:, 0]), (x[:, 0, :1] * 4).long()
    for t in range(x.size(1)):
        other = x.size(1) - 1 - t
        moved = mean + (x[:, t - 1] + x[:, other] + self.table[t] - mean) / (t + 1)
        mean = torch.where(lengths > t, moved, mean + x[:, t // 2])
    return mean


def feeds_back(self, x):
    y, h, ys = x[:, 0], None, []
    for _ in range(len(x[0])):
        h = self.gru(y, h)
        y = self.mix(h).softmax(-1)
        ys.append(y)
    return torch.stack(ys).sum(0) / len(ys)


def slices_of_one(self, x):
    h, out = x[:, :1].clone(), torch.empty_like(x)
    with torch.no_grad():
        for t in range(x.size(1)):
            h.mul_(0.5).add_(x[:, t : t + 1])
            out[:, t : t + 1] = h
    return out, h


def reads_what_it_wrote(self, x):
    out = x.clone()
    for t in range(1, x.size(1)):
        out[:, t] = out[:, t - 1] * 0.5 + x[:, t]
    return out


def only_the_last(self, x):
    h = x.new_zeros(x.size(0), 3)
    for row in x.split(1, dim=1):
        h = (h + row[:, 0]).tanh()
        y = self.mix(h)
    return y


def two_steps_back(self, x):
    older = old = torch.zeros_like(x[:, 0])
    for t in range(x.size(1)):
        older, old = old, (x[:, t] + old - older).tanh()
    return old, older


def pairs(self, x):
    x = x.repeat_interleave(4, 1)
    h, ys = x[:, :2] * 0, []
    for t in range(0, x.size(1), 2):
        ys.append(h := (h + x[:, t : t + 2]).tanh())
    return torch.cat(ys, 1)


def complex_state(self, x):
    u, turn = torch.complex(x, x * 2), torch.polar(self.table[0].sigmoid(), self.table[1])
    h, out, ys = torch.zeros_like(u[:, 0]), torch.zeros_like(u), []
    for t in range(x.size(1)):
        h = turn * h + u[:, t]
        out[:, t] = h
        ys.append(h * h)
    return out.real + torch.stack(ys, 1).imag, h.abs()


def nested(self, x):
    ys = []
    for sequence in x:
        h = sequence[0]
        for row in sequence:
            h = self.mix(h).tanh() + row
        ys.append(h)
    return torch.stack(ys)


def asks_for_types(self, x):
    h = x[:, 0]
    for t in range(x.size(1)):
        kinds = isinstance(t, int), isinstance(t / 2, float), isinstance(t > 5, bool)
        kinds += type(t) is int, type(t / 2) is float, type(x[:, t].type(torch.float)) is int
        h = h * 0.5 + x[:, t] * (sum(kinds) - isinstance(t, float | torch.Tensor))
    return h


CAPTURED = [
    asks_for_types,
    *(from_none, written_in_place, stacked_cells, backwards, loop_over_a_list, first_step_differs),
    *(from_the_second_step, every_other_step, uses_the_step, feeds_back, slices_of_one),
    *(reads_what_it_wrote, only_the_last, two_steps_back, pairs, complex_state, nested),
]


@pytest.mark.parametrize("function", CAPTURED)
def test_every_length(function):
    check(*traced(function), LENGTHS)


@pytest.mark.parametrize("function", [from_none, written_in_place, uses_the_step])
def test_compiled(function):
    check(*traced(function, axes=[1]), LENGTHS, compiled)


@pytest.mark.parametrize(("function", "layers"), [(from_none, 1), (stacked_cells, 2)])
def test_cells_are_raised(function, layers):
    _, module = traced(function)
    rnnc.Pipeline.default("graph").run(module)
    names = [op.name for op in module.walk()]
    assert "prim.scan" not in names
    assert sum(name.startswith("rnn.") for name in names) == layers


def every_hundredth(self, x):
    h = x[:, 0]
    for t in range(x.size(1)):
        if t % 100 == 0:  # here
            h = h * 0
        h = h + x[:, t]
    return h


def counts_by_itself(self, x):
    h, count = x[:, 0], 0
    for row in x.unbind(1):
        count += 1  # noqa: SIM113  # here
        h = h + row * (count < 50)
    return h


def counts_in_an_object(self, x):
    h, counts = x[:, 0], {"steps": 0}
    for row in x.unbind(1):  # here
        counts["steps"] += 1
        h = h + row * (counts["steps"] < 50)
    return h


def counts_in_an_iterator(self, x):
    h, flags = x[:, 0], itertools.cycle([True] * 50 + [False])
    for row in x.unbind(1):  # here
        h = h + row * next(flags)
    return h


def counts_its_list(self, x):
    ys = []
    for row in x.unbind(1):
        ys.append(row * (len(ys) < 50))  # here
    return torch.stack(ys)


def cuts_its_list(self, x):
    ys = []
    for row in x.unbind(1):
        ys.append(row)
    return torch.stack(ys[:50])  # here


def cuts_its_range(self, x):
    h = x[:, 0]
    for t in itertools.islice(range(x.size(1)), 50):  # here
        h = h + x[:, t]
    return h


def comprehension(self, x):
    return torch.stack([self.mix(x[:, t]) for t in range(x.size(1))])  # here


def leaves_early(self, x):
    h = x[:, 0]
    for t in range(x.size(1)):  # here
        h = h + x[:, t]
        if t > 0:
            break
    return h


def reads_the_last_step(self, x):
    h = x[:, 0]
    for t in range(x.size(1)):
        h = h + x[:, t]
    return h if t > 0 else -h  # here


def takes_a_root(self, x):
    h = x[:, 0]
    for t in range(x.size(1)):
        h = h + x[:, t] / math.sqrt(t + 1)  # here
    return h


def grows(self, x):
    out = x[:, :1]
    for t in range(x.size(1)):  # here
        out = torch.cat([out, out[:, -1:] + x[:, t, None]], 1)
    return out


def collects_one_tensor(self, x):
    h, ys = x[:, 0].clone(), []
    for t in range(x.size(1)):  # here
        ys.append(h.add_(x[:, t]))
    return torch.stack(ys)


def asks_for_a_tuple(self, x):
    rows = x.unbind(1)
    return rows[0] if isinstance(rows, tuple) else x  # here


def asks_about_an_earlier_step(self, x):
    h, last = x[:, 0], None
    for t in range(x.size(1)):
        h = h + x[:, t] * isinstance(last, int)  # here
        last = t
    return h


def names_its_steps(self, x):
    def gain(t):
        return {"step31": 2}.get(f"step{t + 1}", 1)  # here

    h = x[:, 0]
    for t in range(x.size(1)):
        h = h * gain(t) + x[:, t]
    return h


def spells_its_size(self, x):
    h = x[:, 0]
    for t in range(x.size(1)):
        h = h.tanh() + x[:, t] * len(f"{h.size(1)} wide")
    return h


REFUSED = [
    *(names_its_steps, asks_for_a_tuple, asks_about_an_earlier_step),
    *(every_hundredth, counts_by_itself, counts_in_an_object, counts_in_an_iterator),
    *(counts_its_list, cuts_its_list, cuts_its_range, comprehension, leaves_early),
    *(reads_the_last_step, takes_a_root, grows, collects_one_tensor),
]


@pytest.mark.parametrize("function", REFUSED)
def test_refused_at_the_users_line(function):
    with pytest.raises(rnnc.CompileError, match=r"(?s)test_python_loops.py:\d+.*# here"):
        traced(function)


def test_a_branch_on_the_length_holds_for_its_side_only():
    def forward(self, x):
        y, _ = from_none(self, x)
        return y * 2 if x.size(1) > 50 else y

    net, module = traced(forward)
    check(net, module, [1, 50])
    with pytest.raises(rnnc.RunError, match="has size 51, but was exported for at most 50"):
        check(net, module, [51])


def test_a_loop_that_would_not_run_is_refused():
    def forward(self, x):
        h = None
        for t in range(1, x.size(1)):
            h = self.gru(x[:, t], h)
        return x[:, 0] if h is None else h

    with pytest.raises(rnnc.RunError, match="has 0 steps, but was traced for at least 1"):
        check(*traced(forward), [1])


def test_the_example_and_the_module_do_not_matter():
    short, long = (str(traced(written_in_place, steps)[1]) for steps in (1, 500))
    assert short == long
    assert "range" in written_in_place.__code__.co_names


@pytest.mark.parametrize(
    ("function", "scans"),
    [
        (written_in_place, 1),
        (asks_for_types, 1),
        (every_hundredth, 0),
        (names_its_steps, 0),
        (spells_its_size, 1),
    ],
)
def test_a_long_fixed_loop_is_traced_once_or_unrolled(function, scans):
    net, module = traced(function, 101, axes=())
    assert sum(op.name == "prim.scan" for op in module.walk()) == scans
    check(net, module, [101])
