"""The three ways to run a model, which must all agree with a reference."""

import rnnc
from rnnc import Pipeline

DECOMPOSE = "form-composites,inline-composites"


def interpreted(source):
    module = rnnc.load(source)
    return lambda inputs: rnnc.interpret(module, inputs)


def decomposed(source):
    module = rnnc.load(source)
    Pipeline.parse(DECOMPOSE).run(module)
    assert not any(op.dialect_name() in ("rnn", "nn", "composite") for op in module.walk())
    return lambda inputs: rnnc.interpret(module, inputs)


def compiled(source):
    model = rnnc.compile(source, cache=False)
    return lambda inputs: model.run(None, inputs)


def sanitized(source):
    model = rnnc.compile(source, pipeline=Pipeline.default().sanitized(), cache=False)
    return lambda inputs: model.run(None, inputs)


ENGINES = [interpreted, decomposed, compiled]
