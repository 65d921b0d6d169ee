"""The ordinary layers, against eager PyTorch. A group of expressions is exported as one module."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, check, normal
from tests.helpers.engines import compiled, interpreted

pytestmark = pytest.mark.full


def integers(x):
    return (x * 4).long()


def assigned(x):
    y = x.clone()
    view = y[:, 1:3]
    y[:, 0] = 2
    y[:, 1:, ::2] += 1
    y[y > 1.5] = -1
    y[:, torch.tensor([3, 1]), -1] = x[:, :2, 0]
    with torch.no_grad():
        view.mul_(3).relu_()
    return y, view, torch.empty_like(x).zero_(), torch.empty_like(x).copy_(x[0])


def indexed(x):
    i, picks = torch.tensor([3, 0, -1]), x.argmax(1, keepdim=True)
    y = x[..., None] * torch.arange(2)
    return [
        *(
            x[:, i],
            x[:, i, i],
            y[:, i[:, None], :, i % 2],
            x[torch.arange(x.size(0)), picks[:, 0, 0]],
        ),
        *(x.index_select(1, i % 4), x.gather(1, picks), x.scatter(1, picks, 5.0)),
        *(x.scatter_add(1, picks, x), F.one_hot(picks, 4), x.tril(1), x.triu()),
        x.index_put((i[1:2],), x[:1], accumulate=True),
    ]


def attended(x):
    q, mask = x.transpose(1, 2), x[:, :1] > 0.8
    attend = F.scaled_dot_product_attention
    return (
        attend(q, q, q, is_causal=True),
        attend(q, q, q, mask),
        attend(q, q, q, x[:, :1], scale=2),
    )


# x is (batch, 4, steps).
EXPRESSIONS = {
    "functions": lambda x: [
        *(f(x) for f in (torch.cos, torch.erf, torch.exp, torch.expm1, torch.neg, torch.sigmoid)),
        *(f(x) for f in (torch.sin, torch.tanh, torch.floor, torch.ceil, torch.sign, torch.square)),
        *(f(x.abs()) for f in (torch.log, torch.log1p, torch.log2, torch.log10, torch.sqrt)),
        *(x.abs().rsqrt(), x.reciprocal(), x.log().isnan(), (1 / x.relu()).isinf(), x.isfinite()),
        (x.log() / (x - 1).relu()).nan_to_num(2, neginf=-3),
    ],
    "arithmetic": lambda x: [
        *(x + x[0], 1 - x, torch.sub(x, x[:, :1], alpha=3), x * x.size(2), x / x.size(2) ** 0.5),
        *(x**3, 2**x, x % 0.7, x.fmod(0.7), x // 0.7, x.div(0.7, rounding_mode="trunc")),
        *(x.clamp(-1, 0.5), x.clamp(min=x[0]), x.maximum(x[0]), x.min(x[0]), x.double() + x),
    ],
    "rounding and blending": lambda x: [
        *(x.round(), (integers(x) / 2).round(), x.trunc(), x.lerp(x[0], x.sigmoid())),
        *(x.addcmul(x, x[0], value=2), x.addcdiv(x[0], x), x.swapaxes(0, 2), x.swapdims(0, 1)),
        *(x[0].mv(x[0, 0]), x[0, 0].dot(x[0, 1]), x[0, 0].outer(x[0, :, 0])),
        *(x.repeat_interleave(2, -1), x.repeat_interleave(x.size(0), 1), x.repeat_interleave(3)),
    ],
    "integers and bools": lambda x: [
        *((n := integers(x)) // -3, n % 3, n / 2, n.div(3, rounding_mode="trunc"), n * 0.5, n**3),
        *(n > 0.5, n == x.floor(), n.int() + 1, n.relu(), (a := x > 0) & (n != 2), a | (n < -2)),
        *(~a, a ^ (x <= 1), a + a, a.sum(1), torch.logical_not(n), a.any(1), a.all()),
        *(torch.where(a, x, 0.0), torch.where(a, 1, n), x.masked_fill(a[:, :1], -torch.inf)),
    ],
    "activations": lambda x: [
        *(f(x) for f in (F.relu, F.relu6, F.selu, F.silu, F.mish, F.gelu, F.hardswish)),
        *(f(x) for f in (F.hardsigmoid, F.hardtanh, F.logsigmoid, F.softsign, F.softplus)),
        *(f(x, 0.3) for f in (F.leaky_relu, F.elu, F.celu)),
        *(F.softplus(x, 2, 1), F.gelu(x, approximate="tanh"), F.threshold(x, 0.2, 7), F.glu(x, 1)),
        *(x.softmax(-1), x.log_softmax(1), F.prelu(x, torch.arange(4.0))),
    ],
    "reductions": lambda x: [
        *(x.sum(), x.sum((0, 2), keepdim=True), x.mean(-1), x.prod(1), x.amax(2), x.amin((1, 2))),
        *(x.var(2), x.std((1, 2), correction=0), x.logsumexp(2), x.cumsum(2), x.max(), x.min(2)),
        *(x.argmax(), x.argmin(1), x.topk(2, 1), x.sort(descending=True), x.argsort(1)),
        *(x.norm(p, 1) for p in (0, 1, 2, 3, torch.inf)),
        F.normalize(x),
    ],
    "views": lambda x: [
        *(x.view(-1, x.size(2)), x.reshape(x.size(0), -1), x.flatten(1), x.unflatten(1, (2, -1))),
        *(x.permute(2, 0, 1).contiguous(), x.mT, x[0].t(), x.movedim(0, -1), x.unsqueeze(-2)),
        *(x[:, :1].squeeze(1), x[:, :1].expand(-1, 3, -1), x[0].expand_as(x), x.repeat(2, 1, 2, 1)),
        *(x.tile(2), x.flip(1, 2), x.roll(1, 2), x.roll((-5,), (1,)), x.unfold(2, 3, 2)),
    ],
    "cuts and joins": lambda x: [
        *(x[..., -1], x[..., 1:-1], x[..., -3:], x[..., ::2], x[..., : x.size(2) // 2], x[:, 5:]),
        *(x.narrow(2, -4, 2), x.split(3, 1), x.split([1, 3], 1), x.chunk(3, 1), x.unbind(1)),
        *(torch.cat([x, integers(x)], -1), torch.stack([x, -x], 2)),
    ],
    "sources": lambda x: [
        *(x.new_ones(x.size(2), 2), torch.full((x.size(0),), 2.5), torch.zeros_like(x, dtype=int)),
        *(torch.arange(x.size(2), 0, -2), torch.arange(0.5, x.size(2), 1.5), x.size(2) + 1),
        *(torch.tensor([1.0, 2]), x.half(), x.type_as(x > 0), F.dropout(x, training=False)),
    ],
    "products": lambda x: [
        *(x @ x.mT, x.mT @ x[0, :, 0], x.bmm(x.mT), x[0].mm(x[0].T)),
        *(torch.einsum("bct,bdt->cd", x, x), F.linear(x.mT, x[0, :, :3].T, x[0, 0, :3])),
        torch.baddbmm(x[0, :, :4], x, x.mT, beta=0.5, alpha=2),
    ],
    "pads": lambda x: [
        *(F.pad(x, (2, 3), mode) for mode in ("constant", "reflect", "replicate", "circular")),
        *(F.pad(x, (1, -2, 0, 1), value=3), F.pad(x[None], (0, 1, 2, 1), "reflect")),
        F.pad(x, (0, -x.size(2) % 4)),
    ],
    "pools": lambda x: [
        *(F.max_pool2d(x, (2, 3), padding=1), F.avg_pool1d(x, 3, 2, 1, True, False)),
        *(F.max_pool2d(x, 2, (1, 2), dilation=(2, 1), return_indices=True), F.avg_pool2d(x, 2)),
        *(F.max_pool1d(x, 2), F.max_pool1d(x, 3, 2, 1), torch.max_pool1d(x, 2, dilation=2)),
        *(F.adaptive_avg_pool1d(x, 1), F.adaptive_avg_pool2d(x, (2, 1))),
    ],
    "resizing": lambda x: [
        *(F.interpolate(x, scale_factor=f) for f in (2, 0.5, 0.7)),
        *(F.interpolate(x, 5, mode=mode) for mode in ("nearest-exact", "linear")),
        *(F.interpolate(x[None], None, 2.0, "bilinear", corners) for corners in (False, True)),
        F.interpolate(x, None, 1.1, "linear"),
        F.interpolate(x[None], (3, 2 * x.size(2)), mode="bicubic"),
        F.interpolate(x[None], None, 0.5, "bilinear", antialias=True),
    ],
    "blocks": lambda x: [
        columns := F.unfold(x[:, None], (2, 3), (2, 1), (1, 0), (1, 2)),
        F.fold(columns, x.shape[1:], (2, 3), (2, 1), (1, 0), (1, 2)),
        *(x.tensor_split(4, 2), x.tensor_split([2, -1], 2), x.diagonal(1, 1, 2)),
        x.as_strided((x.size(0), 3, 4), (x.stride(0), 2, 1)),
    ],
    "masks": lambda x: [
        *(x[x > 0], x[x[:, 0, 0] > 0], x[:, x[0] > 0], x[x > 9], torch.where(x > 1)),
        *(x.masked_scatter(x[0] > 0, -x), x.index_put((x > 0,), x[x > 0].flip(0))),
        x.repeat_interleave(integers(x[0, 0]).abs(), 2),
    ],
    "bits": lambda x: [
        *((i := integers(x)) & 5, i | i[0], i ^ -3, ~i, i << 2, i >> (i & 3), ~i.byte()),
    ],
    "running": lambda x: [
        *(x.cumprod(2), x.logcumsumexp(2), x.cummax(2), torch.linspace(-1, 2, x.size(2))),
        *(x.median(2), x.kthvalue(2, 1, True), x.exp2(), F.bilinear(x.mT, x.mT, x[:1, :, :4])),
        *(x.atan2(x[0]), x.tan().atan(), x.scatter_reduce(1, integers(x) % 4, x, "mean")),
    ],
    "assignment": assigned,
    "indexing": indexed,
    "attention": attended,
}
CALLS = [(normal(2, 4, 9),), (normal(3, 4, 13),)]


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_expressions(name):
    check(Lambda(EXPRESSIONS[name]), CALLS, [{0: DYNAMIC, 2: DYNAMIC}])


def test_powers_of_integers_are_exact():
    def powers(x):
        return x**19, x**x, 3 ** (x + 30), x.int() ** 9, x.byte() ** x.byte()

    check(Lambda(powers), [(torch.arange(-9, 10),)])


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8])
def test_a_number_wraps_to_the_type_of_an_integer_tensor(dtype):
    def compared(x):
        wrapped = x > -1, x == 300, x < torch.tensor(300), x >= x.size(0) * 60
        return wrapped, x > torch.tensor([-1]), x > 0.5, F.threshold(x, 1, -9)

    check(Lambda(compared), [(torch.tensor([0, 1, 44, 127, -1]).to(dtype),)], [{0: DYNAMIC}])


def test_casts_of_floats_wrap_into_narrow_integers():
    def casts(x):
        return x.byte(), x.char(), x.short(), x.sum(dtype=torch.uint8), x.long() * 2**63

    check(Lambda(casts), [(torch.tensor([-1.5, 0.7, 300, 32768]),)])


def test_operands_of_a_bool_result_are_bools():
    def combined(x):
        a = x > 0
        added = torch.add(a, a, alpha=-1), a.index_put((a,), a[0], accumulate=True)
        return added, x.sum(dtype=torch.bool), x.prod(dtype=torch.bool)

    check(Lambda(combined), [(torch.tensor([0.5, -0.25]),)])


def test_steps_of_16_bit_floats():
    def stepped(x):
        return x % 0.7, x.fmod(0.7), F.threshold(x, 0.7, 5)

    check(Lambda(stepped), [(torch.tensor([0.3, 0.7, 0.9, 2.1, 4.2, 999]).half(),)])


def test_numbers_that_are_read_from_tensors():
    def bounded(x):
        low, count = x[0].double().item(), x.size(0)
        return F.threshold(x, low, count), torch.ops.aten.hardtanh(x, low, count)

    check(Lambda(bounded), [(normal(4),), (normal(7) * 9,)], [{0: DYNAMIC}])


def test_an_item_that_no_size_can_hold_is_refused():
    model = Lambda(lambda x: x + x[0].item())
    check(model, [(torch.tensor([2**48 - 1, 1]),)])
    for engine in (interpreted, compiled):
        with pytest.raises(rnnc.RunError, match=r"within 2\^48"):
            engine(rnnc.from_torch(model, torch.tensor([1, 1])))({"x": torch.tensor([2**60, 1])})


@pytest.mark.parametrize("dim", [-2, -1, 2])
def test_weight_norm_along(dim):
    layer = nn.utils.parametrizations.weight_norm(nn.Conv1d(4, 3, 2), dim=dim)
    check(layer, CALLS[:1], engines=[interpreted])


def test_dropout_gives_its_own_input_to_an_in_place_op():
    layers = nn.Sequential(nn.Dropout(), nn.ReLU(inplace=True))
    check(Lambda(lambda x, layers: layers(y := -x) + y, layers).eval(), CALLS[:1])


def test_floor_division_of_the_least_integer():
    x = torch.tensor([-128, -7, 0, 127], dtype=torch.int8)
    check(Lambda(lambda x: (x // 3, x // -3, x.byte() // 3, x.fmod(3))), [(x,)])


def test_fmod_of_integers_by_zero_is_refused():
    run = interpreted(rnnc.from_torch(Lambda(lambda x: x.fmod(x)), (torch.tensor([1, 2]),)))
    with pytest.raises(rnnc.RunError, match="division by zero"):
        run({"x": torch.tensor([1, 0])})


def test_bytes_as_an_index_are_a_mask():
    def masked(x):
        return x.index_put((x.byte(),), torch.tensor([5, 6]))

    check(Lambda(masked), [(torch.tensor([1, 0, 1]),)], engines=[interpreted])


def test_borders_are_read_before_a_crop():
    def pads(x):
        modes = "reflect", "replicate", "circular"
        return [F.pad(x, (-2, 3), mode) for mode in modes], F.pad(x, (2, -5), "replicate")

    check(Lambda(pads), [(normal(1, 2, 5),)])


def test_a_scalar_has_an_axis_0():
    def along(x):
        i = torch.tensor(0)
        picked = x.gather(0, i), x.gather(0, i[None]), x.index_select(0, i), x.scatter_add(0, i, x)
        return picked, x.cumsum(0), x.argmax(-1), x.max(0, True), x.sort(), x.topk(1), x.flip(0)

    check(Lambda(along), [(torch.tensor(1.5),)])


def test_infinite_operands():
    x = torch.tensor([-torch.inf, -3, -0.0, 0.7, torch.inf, torch.nan, 2**23 + 1])
    check(Lambda(lambda x: (2 // x, -2 // x, x // 2, x**0.5, x**-0.5, x.round())), [(x,)])


def test_ops_that_export_only_with_static_sizes():
    def pools(x):
        fixed = F.max_pool1d(x, 3, 2, 1, ceil_mode=True), F.avg_pool2d(x, 3, 2, 1, ceil_mode=True)
        averages = [F.adaptive_avg_pool1d(x, count) for count in (0, 4)]
        return fixed, averages, F.adaptive_max_pool1d(x, 2), x.roll(3)

    check(Lambda(pools), CALLS[:1])


@pytest.mark.parametrize("writes_in_place", [False, True])
def test_layers(writes_in_place):
    """PyTorch spells some layers otherwise once it has removed in-place ops."""
    torch.manual_seed(0)
    layers = [
        nn.Conv1d(4, 6, 3, stride=2, padding=2, dilation=2, groups=2),
        nn.Conv1d(4, 2, 4, padding="same", bias=False),
        nn.Conv1d(4, 2, 3, padding=1, padding_mode="reflect"),
        nn.utils.parametrizations.weight_norm(nn.ConvTranspose1d(4, 2, 5, 2, 1, 1)),
        nn.Sequential(nn.Unflatten(1, (2, 2)), nn.Conv2d(2, 3, (2, 3), padding=(1, 0))),
        nn.Sequential(nn.BatchNorm1d(4), nn.Dropout(), nn.ReLU(writes_in_place)),
        nn.BatchNorm1d(4, affine=False, track_running_stats=False),
        nn.InstanceNorm1d(4, affine=True),
        nn.InstanceNorm1d(4, track_running_stats=True),
        nn.GroupNorm(2, 4),
        nn.Sequential(nn.Conv1d(4, 2, 3), nn.MaxPool1d(2)),
        Lambda(
            lambda x, *layers: [layer(x.mT) for layer in layers], nn.LayerNorm(4), nn.RMSNorm(4)
        ),
        Lambda(lambda x, table: table(integers(x) % 7), nn.Embedding(7, 3, padding_idx=0)),
        Lambda(
            lambda x, layer: layer(x.mT, x.mT, x.mT), nn.MultiheadAttention(4, 2, batch_first=True)
        ),
    ]
    model = Lambda(lambda x, *layers: [layer(x) for layer in layers], *layers).eval()
    for tensor in model.state_dict().values():
        if tensor.is_floating_point():
            tensor += torch.rand_like(tensor) / 2
    engines = [interpreted] if writes_in_place else [interpreted, compiled]
    check(model, CALLS, [{0: DYNAMIC, 2: DYNAMIC}], engines=engines)


def test_a_product_times_zero_and_attention_to_nothing_give_no_nan():
    def forward(x):
        ones = torch.ones(1, 2, 2)
        return torch.addmm(ones[0], x[0], x[0], alpha=0), F.scaled_dot_product_attention(
            ones, x, ones
        )

    check(Lambda(forward), [(torch.full((1, 2, 2), -torch.inf),)])


def test_adaptive_pools_of_a_long_signal():
    def pools(x):
        return F.interpolate(x, 200_000, mode="area"), F.adaptive_max_pool1d(x, 7)

    # A table of every window by every sample would have 6e10 entries.
    calls = [(normal(1, 2, length),) for length in (20, 5, 300_001)]
    check(Lambda(pools), calls, ({2: DYNAMIC},))


def test_tensor_split_leaves_any_remainder():
    calls = [(normal(2, length),) for length in (14, 8, 9, 11, 5, 4)]
    split = Lambda(lambda x: (*x.tensor_split(4, -1), *torch.tensor_split(x, sections=3, dim=1)))
    check(split, calls, ({1: DYNAMIC},), engines=[interpreted])
