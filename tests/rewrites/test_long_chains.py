"""A chain of ops may be deeper than Python's stack, and costs no more for each op when long."""

from functools import reduce
from itertools import accumulate

from xdsl.dialects.builtin import f32, i64

from rnnc.dialects import prim
from rnnc.rewrites.patterns.firings import total_firings
from tests.helpers.arrays import normal
from tests.helpers.functions import function_of
from tests.rewrites.optimised import ops_of, optimised


def prefixes(b, x, count):
    return list(accumulate([x] * count, lambda *pieces: b.concat(pieces, 0)))


def test_a_chain_of_concats_is_flattened_at_once():
    module = function_of(lambda b, x: prefixes(b, x, 20)[-1:], (f32, [2, 3]))
    before = total_firings()
    module = optimised(module, "simplify", [normal(2, 3)])
    assert [len(op.inputs) for op in ops_of(module, prim.ConcatOp)] == [20]
    assert (total_firings() - before)["flatten_pieces"] == 1


def test_transposes_meet_a_deep_chain_of_concats():
    module = function_of(lambda b, x: prefixes(b, x, 520)[-1:], (f32, [2]))
    assert len(ops_of(optimised(module, "sink-transposes"), prim.ConcatOp)) == 519


def test_a_lookup_is_behind_a_deep_chain_of_views():
    def build(b, indices):
        rows = reduce(lambda x, _: x.flip(0), range(1000), b.constant(normal(5, 4)).take(indices))
        return [rows @ b.constant(normal(4, 4))]

    assert ops_of(optimised(function_of(build, (i64, [2])), "fold-lookups"), prim.ContractOp)
