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


def compiled(source, **options):
    model = rnnc.compile(source, cache=False, **options)
    return lambda inputs: model.run(None, inputs)


def sanitized(source, **options):
    return compiled(source, pipeline=Pipeline.default().sanitized(), **options)


ENGINES = [interpreted, decomposed, compiled]
