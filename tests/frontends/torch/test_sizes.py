"""Dynamic sizes: a call either gives what PyTorch does, or is refused."""

import functools
import math

import pytest
import torch
from torch import nn
from torch.export import Dim

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, assert_close, check, normal
from tests.helpers.engines import compiled, interpreted

pytestmark = pytest.mark.full
BOTH = [{0: DYNAMIC, 1: DYNAMIC}]


def test_an_example_of_size_1_may_be_dynamic():
    def forward(x, conv, lstm):
        return lstm(conv(x[:, None]).mean(1))[0].transpose(0, 1).contiguous().view(-1, 5)

    model = Lambda(forward, nn.Conv2d(1, 2, 3, padding=1), nn.LSTM(3, 5, batch_first=True))
    calls = [(normal(1, 1, 3),), (normal(3, 7, 3),)]
    check(model, calls, {"x": (Dim("B"), Dim("T"), None)})


def padded(x):
    return nn.functional.pad(x, (0, 0, 0, -x.size(1) % 4))


def folding(x, gru, *_):
    folded = padded(x).reshape(x.size(0), -1, 12)
    return gru(folded)[0].reshape(x.size(0), -1, 3)[:, : x.size(1)]


def resampling(x, _, down, up):
    y = up(down(padded(x).mT).relu_())[..., : x.size(1)].mT
    return (y + x).flatten(1) / y.size(1)


def chunking(x, *_):
    chunks = padded(x).unflatten(1, (-1, 4)).transpose(1, 2)
    chunks = chunks.reshape(-1, *chunks.shape[2:]).cumsum(1).view(chunks.shape).softmax(1)
    return (chunks.transpose(1, 2).flatten(1, 2)[:, : x.size(1)] * x).contiguous().view(-1)


@pytest.mark.parametrize("example", [10, 12])
@pytest.mark.parametrize("forward", [folding, resampling, chunking])
def test_time_that_is_padded_to_a_multiple_may_have_any_length(forward, example):
    layers = nn.GRU(12, 12, batch_first=True), nn.Conv1d(3, 2, 4, 4), nn.ConvTranspose1d(2, 3, 4, 4)
    calls = [(normal(2, example, 3),), *((normal(1 + t % 2, t, 3),) for t in range(1, 18))]
    check(Lambda(forward, *layers), calls, BOTH, engines=[interpreted])


@pytest.mark.parametrize("forward", [chunking, lambda x: x if x.size(1) % 3 else -x])
def test_a_named_dim_that_export_refuses_gets_the_remedy(forward):
    with pytest.raises(rnnc.CompileError, match=r"named Dim\. Write Dim\.DYNAMIC"):
        rnnc.from_torch(Lambda(forward), normal(2, 10, 3), [{1: torch.export.Dim("time")}])


def test_a_slice_of_fixed_length_may_be_the_whole_but_no_more():
    model = Lambda(lambda x: x[:, :4].reshape(-1))
    module = rnnc.from_torch(model, normal(2, 9), [{1: DYNAMIC}])
    check(model, [(normal(2, 4),)], source=module, engines=[interpreted])
    with pytest.raises(rnnc.RunError, match="at least 4"):
        rnnc.interpret(module, {"x": normal(2, 3)})


def test_view_or_copy_matters_where_one_side_is_then_written():
    def forward(x):
        y = -x
        y[:, :4].reshape(-1).add_(1)
        return y

    module = rnnc.from_torch(Lambda(forward), normal(2, 9), [{1: DYNAMIC}])
    check(Lambda(forward), [(normal(2, 5),)], source=module, engines=[interpreted])
    with pytest.raises(rnnc.RunError, match="holds only where"):
        rnnc.interpret(module, {"x": normal(2, 4)})


def test_a_branch_holds_though_an_op_asked_the_same_about_strides():
    model = Lambda(lambda x: x[:, :4].tanh() * (2 if x.size(1) != 4 else 3))
    module = rnnc.from_torch(model, normal(2, 9), [{1: DYNAMIC}])
    with pytest.raises(rnnc.RunError, match="!= 4"):
        rnnc.interpret(module, {"x": normal(2, 4)})


def test_an_automatic_axis_of_size_1_is_static():
    model = Lambda(lambda x: x.squeeze(1).softmax(1))
    check(model, [(normal(2, 1, 3),), (normal(4, 1, 5),)], [[Dim.AUTO] * 3])


class Add(nn.Module):
    def forward(self, x, y):
        return x + 1, y + 1


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ((3, 3), "at least 4"),
        ((9, 9), "at most 8"),
        ((5, 6), "'y' has size 6, but .*'x' implies 5"),
    ],
)
def test_sizes_outside_what_was_exported_are_refused(sizes, message):
    steps = {0: Dim("T", min=4, max=8)}
    model = rnnc.compile(rnnc.from_torch(Add(), (normal(5), normal(5)), (steps, steps)))
    with pytest.raises(rnnc.RunError, match=message):
        model(*map(normal, sizes))


def test_derived_sizes_must_fit():
    steps = Dim("T")
    module = rnnc.from_torch(Add(), (normal(4), normal(9)), ({0: steps}, {0: 2 * steps + 1}))
    assert [len(y) for y in rnnc.interpret(module, {"x": normal(5), "y": normal(11)})] == [5, 11]
    with pytest.raises(rnnc.RunError, match=r"has size 10, but .* implies 11"):
        rnnc.interpret(module, {"x": normal(5), "y": normal(10)})


def test_a_branch_on_a_size_holds_only_as_it_was_traced(tmp_path):
    """The in-place op has the program traced again."""
    model = Lambda(lambda x: (-x[0]).add_(1) if x[1].size(0) % 3 else x[0])
    path = tmp_path / "m.pt2"
    args, sizes = ((normal(2), normal(4)),), [(None, {0: DYNAMIC})]
    torch.export.save(torch.export.export(model, args, dynamic_shapes=sizes), path)
    for source in (path, rnnc.from_torch(model, args, sizes)):
        check(model, [((normal(2), normal(8)),)], source=source)
        with pytest.raises(rnnc.RunError, match=r"holds only where x\[1\].shape\[0\] % 3 != 0"):
            rnnc.compile(source)(normal(2), normal(6))


def test_only_the_size_of_a_tensor_may_be_1_against_the_trace(tmp_path):
    def forward(x, conv):
        return conv(x).relu() * (2 if x.size(1) % 3 == 1 else 3)

    model, path = Lambda(forward, nn.Conv1d(2, 2, 1, stride=2)), tmp_path / "m.pt2"
    args, sizes = (normal(2, 9),), [{1: DYNAMIC}]
    torch.export.save(torch.export.export(model, args, dynamic_shapes=sizes), path)
    for source in (path, rnnc.from_torch(model, args, sizes)):
        check(model, [(normal(2, 2),)], source=source)
        with pytest.raises(rnnc.RunError, match=r"holds only where .* % 3 != 1"):
            rnnc.compile(source)(normal(2, 7))


@pytest.mark.parametrize(
    ("condition", "steps", "message"),
    [
        (lambda x: x.size(1) > 1, 1, r"x.shape\[1\] > 1"),
        (lambda x: x.shape[1] == 1, 1, r"x.shape\[1\] != 1"),
        (lambda x: x[:, ::2].size(1) != 1, 2, "!= 1"),
        (lambda x: x.numel(), 0, "!= 0"),
        (lambda x: (x.size(1) == 1) | (x.size(1) == 3), 1, "not"),
        (lambda x: 0.6 < x.size(1) / 2 < math.inf, 1, "> 0.6"),
    ],
)
def test_a_branch_that_only_the_least_sizes_take_is_refused(condition, steps, message):
    model = Lambda(lambda x: x + 1 if condition(x) else x)
    module = rnnc.from_torch(model, normal(2, 5), BOTH)
    check(model, [(normal(1, 7),)], source=module, engines=[interpreted])
    for engine in (interpreted, compiled):
        with pytest.raises(rnnc.RunError, match=f"holds only where .*{message}"):
            engine(module)({"x": normal(2, steps)})


def test_a_guard_on_one_of_two_inputs_with_one_name_is_refused():
    class Namesakes(nn.Module):
        def forward(self, H, h):
            return H + 1 if h.size(0) % 2 else H

    with pytest.raises(rnnc.CompileError, match="'h' or of 'h_1'"):
        rnnc.from_torch(Namesakes(), (normal(3), normal(5)), [{0: DYNAMIC}] * 2)


def test_a_comparison_that_is_a_value_is_no_branch():
    model = Lambda(lambda x: (x * (x.size(1) > 1), x.size(0) > 1))
    module = rnnc.from_torch(model, normal(2, 5), BOTH)
    assert [y.tolist() for y in rnnc.interpret(module, {"x": torch.ones(1, 1)})] == [[[0]], 0]


def test_the_branches_within_ops_let_size_1_through():
    model = nn.TransformerEncoderLayer(4, 2, 8, batch_first=True).eval()
    check(model, [(normal(2, 5, 4),), (normal(1, 1, 4),)], BOTH, engines=[interpreted])


@pytest.mark.parametrize(
    "forward",
    [
        lambda x, _: x.squeeze().sum(0),
        lambda x, _: x.squeeze().tanh().softmax(0),
        lambda x, _: x.movedim(0, 1).squeeze(1) + x[0, :, :1, None],
        lambda x, linear: linear(x.movedim(0, 1).squeeze(1)),
    ],
)
def test_squeezing_a_dynamic_axis_of_size_1_is_refused(forward):
    model = Lambda(forward, nn.Linear(3, 2))
    module = rnnc.from_torch(model, normal(2, 3, 3), [{0: DYNAMIC}])
    check(model, [(normal(4, 3, 3),)], source=module, engines=[interpreted])
    with pytest.raises(rnnc.RunError, match="squeeze keeps the dynamic axis"):
        rnnc.interpret(module, {"x": normal(1, 3, 3)})


def test_a_squeezed_batch_of_1_stays_where_it_changes_no_value():
    def forward(x, gru, linear):
        return linear(gru(x)[1].squeeze().relu()).softmax(-1), x.squeeze(1).sigmoid()

    model, x = Lambda(forward, nn.GRU(3, 5), nn.Linear(5, 2)), normal(4, 1, 3)
    scores, gates = rnnc.compile(rnnc.from_torch(model, x, [{1: DYNAMIC}]))(x)
    for found, expected in zip((scores[0], gates[:, 0]), model(x), strict=True):
        assert_close(found, expected.detach())


def test_a_use_of_a_size_that_is_refused():
    with pytest.raises(rnnc.CompileError, match=r"python\.and_of_integers"):
        rnnc.from_torch(Lambda(lambda x: x * (x.size(0) & 1)), normal(4), [{0: DYNAMIC}])


def test_a_size_as_an_ops_parameter():
    model = Lambda(lambda x: nn.functional.elu(-x.abs(), x.size(0)))
    module = rnnc.from_torch(model, normal(4), [{0: DYNAMIC}])
    check(model, [(normal(n),) for n in (2, 4, 9)], source=module)


def test_a_branch_on_a_rounded_size_is_checked():
    model = Lambda(lambda x: x if round(x.size(0) / 3) > 1 else -x)
    module = rnnc.from_torch(model, normal(4), [{0: DYNAMIC}])
    check(model, [(normal(n),) for n in (2, 3, 4)], source=module)
    with pytest.raises(rnnc.RunError):
        rnnc.compile(module)(normal(5))


def cropping(x):
    half, whole = int(x.size(1) / 2), int(x.size(1) * 0.3)
    parts = [x[:, : int(n)] for n in (half, whole)] + [x.float()] * isinstance(2, int)
    return parts, int((3 - x.size(1)) / 4), round(x.size(1) / 2), x * float(x.max()) + int("11", 2)


def test_int_and_float_leave_sizes_dynamic_and_the_function_as_it_was():
    code = cropping.__code__
    calls = [(normal(2, steps),) for steps in (20, 5, 7, 33)]
    check(Lambda(cropping), calls, [{1: DYNAMIC}], engines=[interpreted])
    assert cropping.__code__ is code


def test_a_closure_that_outlives_the_trace_still_works():
    @functools.cache
    def halving():
        return lambda x: x / float(len(x.shape))

    check(Lambda(lambda x: halving()(x)), [(normal(2, 4),)], engines=[interpreted])


@pytest.mark.parametrize(
    "forward",
    [
        lambda x: x * {4: 2, 8: 3}[int(x.size(1))],
        lambda x: x * {int: 2}.get(type(int(2.5)), 3),
        lambda x: x.int() * int(2.5) * int.from_bytes(b"a"),
    ],
)
def test_int_is_pythons_own_where_that_is_needed(forward):
    check(Lambda(forward), [(normal(2, 4),)], [{1: Dim.AUTO}], engines=[interpreted])
