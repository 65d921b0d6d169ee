"""Puts the nodes of a graph after those whose outputs they read."""

from collections.abc import Iterator, Sequence

from onnx import GraphProto, NodeProto, SparseTensorProto, TensorProto

from rnnc.support.errors import CompileError


def subgraphs(node: NodeProto) -> list[GraphProto]:
    return [attribute.g for attribute in node.attribute if attribute.HasField("g")]


def initializers(graph: GraphProto) -> dict[str, TensorProto | SparseTensorProto]:
    dense = {tensor.name: tensor for tensor in graph.initializer}
    return dense | {tensor.values.name: tensor for tensor in graph.sparse_initializer}


def names_read(node: NodeProto) -> Iterator[str]:
    """The inputs of a node, and the names that its subgraphs take from outside."""
    yield from filter(None, node.input)
    for graph in subgraphs(node):
        own = {*(value.name for value in graph.input), *initializers(graph)}
        own.update(name for inner in graph.node for name in inner.output)
        yield from (name for name in names_used(graph) if name not in own)


def names_used(graph: GraphProto) -> Iterator[str]:
    """The names that a graph's nodes and outputs refer to."""
    for node in graph.node:
        yield from names_read(node)
    yield from (value.name for value in graph.output)


def execution_order(nodes: Sequence[NodeProto]) -> dict[int, list[str]]:
    """The position of each node, with the names that it reads. A graph in order stays so."""
    reads = [list(names_read(node)) for node in nodes]
    producers: dict[str, int] = {}
    for position, node in enumerate(nodes):
        for name in filter(None, node.output):
            if name in producers:
                raise CompileError(f"the graph defines {name!r} twice")
            producers[name] = position

    done: dict[int, list[str]] = {}
    for root in range(len(nodes)):
        # The nodes that wait for one another, each with the names that it has yet to look at.
        waiting = {root: iter(reads[root])}
        while waiting:
            position = next(reversed(waiting))
            missing = (n for n in waiting[position] if n in producers and producers[n] not in done)
            if (name := next(missing, None)) is None:
                done[waiting.popitem()[0]] = reads[position]
            elif producers[name] in waiting:
                raise CompileError(f"the graph has a cycle through {name!r}")
            else:
                waiting[producers[name]] = iter(reads[producers[name]])
    return done
