"""Whether an axis of size 1, which PyTorch would have squeezed out, may stay in a tensor.

Ranks are static, so `squeeze` keeps a dynamic axis. The outputs then have the right values as long
as no op that the tensor reaches finds its axes by counting past that one.
"""

from rnnc.frontends.torch.program import Node, Reference

_LIKE_POINTWISE = ("aten.to", "aten._to_copy", "aten.contiguous", "aten.detach", "aten.dropout")
_SOFTMAXES = ("aten.softmax", "aten.log_softmax")


def may_keep_axis(squeeze: Node, is_first: bool) -> bool:
    pending, seen = [squeeze], {squeeze.name}
    while pending:
        source = pending.pop()
        for reader in source.readers:
            if not _overlooks_axis(reader, Reference(source.name), is_first):
                return False
            if reader.name not in seen:
                seen.add(reader.name)
                pending.append(reader)
    return True


def _overlooks_axis(reader: Node, source: Reference, is_first: bool) -> bool:
    """Broadcasting, `linear` and a negative `dim` count from the end, and so miss a first axis."""
    if reader.op in _LIKE_POINTWISE or reader.op == "aten._assert_tensor_metadata":
        return True
    operands = {name: a for name, a in reader.arguments.items() if isinstance(a, Reference)}
    if reader.is_pointwise:
        return is_first or set(operands.values()) == {source}
    if not is_first or [name for name, a in operands.items() if a == source] != ["x"]:
        return False
    dim = reader.arguments.get("dim")
    return reader.op == "aten.linear" or (reader.op in _SOFTMAXES and dim == -1)
