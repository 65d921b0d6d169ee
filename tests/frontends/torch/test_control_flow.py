"""Loops and branches, from a module and from a stock export."""

import pytest
import torch
from torch import nn
from torch._higher_order_ops import associative_scan, scan, while_loop
from torch._higher_order_ops.associative_scan import associative_scan_op
from torch._higher_order_ops.map import map as map_rows

import rnnc
from tests.frontends.torch.eager import DYNAMIC, Lambda, assert_close, check, normal
from tests.helpers.engines import compiled, interpreted

pytestmark = pytest.mark.full
CALLS = [(normal(5, 2, 3),), (normal(2, 4, 3),), (-normal(7, 1, 3).abs(),)]
SIZES = [{0: DYNAMIC, 1: DYNAMIC}]


def scanning(x, cell):
    def step(state, row):
        h = cell(row, state["h"]).relu_()
        total = torch.cond(
            h.sum() > 1, torch.sub, torch.add, (state["total"], torch.logaddexp(h, row))
        )
        return {"h": h, "total": total}, h * x.size(0)

    start = {"h": x.new_zeros(x.size(1), 3), "total": x[0].clone()}
    return scan(step, start, x.transpose(0, 1), dim=1, reverse=True)


def looping(x, cell):
    def goes_on(i, h):
        return (h.mean() > -0.5) & (i < x.size(0))

    return while_loop(goes_on, lambda i, h: (i + 1, cell(x[0], h)), (torch.tensor(0), x[1]))


def counting(x, _):
    return while_loop(lambda i, h: i < x.size(0), lambda i, h: (i + 2, h * i + 1), (0, x[1]))


def branching(x, cell):
    y = torch.cond(x.size(0) > 3, lambda x: x[1:] * x.size(1), torch.neg, (x,))
    return y, torch.cond(x.max() > 0, lambda row: cell(row), torch.exp, (x[0],))


def mapping(x, cell):
    return map_rows(lambda row, h: cell(row, h), x, x[0].tanh())


@pytest.mark.parametrize(
    ("forward", "is_stock"),
    [(scanning, False), (looping, False), (counting, True), (branching, False), (mapping, True)],
)
def test_a_region_runs_at_any_size(forward, is_stock):
    model = Lambda(forward, nn.GRUCell(3, 3)).requires_grad_(False)
    source = torch.export.export(model, CALLS[0], dynamic_shapes=SIZES) if is_stock else None
    check(model, CALLS, SIZES, source, engines=[interpreted, compiled])


def test_a_scan_from_a_file_is_one_loop(tmp_path):
    model = Lambda(lambda x: scan(lambda h, row: ((h + row).tanh(), h * row), x[0].clone(), x))
    torch.export.save(
        torch.export.export(model, CALLS[0], dynamic_shapes=SIZES), tmp_path / "m.pt2"
    )
    module = rnnc.load(tmp_path / "m.pt2")
    assert [op.name for op in module.walk()].count("prim.scan") == 1
    check(model, CALLS, source=module)


def compose(earlier, later):
    return earlier[0] * later[0], earlier[1] * later[0] + later[1]


def recurrence(x):
    totals = [(x[0].sigmoid(), x[0])]
    for row in x[1:]:
        totals.append(compose(totals[-1], (row.sigmoid(), row)))
    return torch.stack([h for _, h in totals])


def test_an_associative_scan_as_pytorch_spells_it_for_a_cpu():
    model = Lambda(lambda x: associative_scan(compose, (x.sigmoid(), x), 0, False, "generic")[1])
    (x,) = CALLS[0]
    assert_close(rnnc.interpret(rnnc.from_torch(model, x), {"x": x})[0], recurrence(x))


def test_an_associative_scan_as_pytorch_spells_it_for_a_gpu():
    def forward(x):
        return associative_scan_op(lambda *xs: compose(xs[:2], xs[2:]), [x.sigmoid(), x], ())[1]

    model = rnnc.compile(torch.export.export(Lambda(forward), CALLS[0], dynamic_shapes=SIZES))
    for x in (normal(1, 2, 3), normal(9, 3, 3)):
        assert_close(model(x)[0], recurrence(x))


def test_a_refusal_lists_what_a_region_lacks():
    model = Lambda(lambda x: map_rows(lambda row: row.digamma(), x.lgamma()))
    with pytest.raises(rnnc.CompileError, match=r"ops: aten.lgamma \(in .*; aten.digamma \(in"):
        rnnc.from_torch(model, CALLS[0])
