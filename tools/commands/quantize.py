"""`rnnc quantize`: what narrow weights cost each layer, and a model whose error meets a bound."""

import argparse
import math
from pathlib import Path

from rnnc.build import Native
from rnnc.dialects.module.entry import Signature
from rnnc.dialects.module.levels import expect_tensors
from rnnc.frontends.mlir import write_mlir
from rnnc.pipeline.pipeline import Pipeline
from rnnc.pipeline.placement import position_of
from rnnc.rewrites.narrow.formats import FORMATS
from rnnc.runtime.interface import Interface
from rnnc.sources import source_of
from rnnc.support.errors import Error
from rnnc.support.names import check_known, printable
from rnnc.tools.flags import compile_flags, input_flags, model_flags
from rnnc.tools.flags.number_flags import bound
from rnnc.tools.quantizer import Measurement, Quantizer, Recording
from rnnc.tools.timing import format_time


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_flags.add_model(parser)
    model_flags.add_values(parser)
    input_flags.add_arguments(parser)
    parser.add_argument(
        "--formats",
        type=lambda text: list(dict.fromkeys(text.split(","))),
        default="int8,float16",
        help="those to try for each layer (%(default)s)",
    )
    parser.add_argument(
        "--snr",
        metavar="DB",
        type=bound,
        default=-math.inf,
        help="keep every float output this far above its error (default: the smallest formats)",
    )
    parser.add_argument(
        "--static", action="store_true", help="fix the scales of int8's activations from the inputs"
    )
    parser.add_argument("-o", "--output", metavar="OUT.mlir", type=Path, help="write the model")
    compile_flags.add_cpu(parser)


def run(args: argparse.Namespace) -> None:
    check_known("format", args.formats, FORMATS)
    if args.static and args.inputs is None:
        raise Error("--static needs --inputs: real ones would saturate the scales of seeded ones")
    module = model_flags.load_module(args)
    expect_tensors(module, "rnnc quantize")
    passes = Pipeline.default().passes
    Pipeline(passes[: position_of("constant-weights", passes)]).run(module)
    interface = Interface.of(Signature.of(module))
    declared = source_of(args.model).interface(dict(args.shape))
    recording = Recording(interface, input_flags.from_arguments(args, declared, interface))

    with input_flags.running(args):
        quantizer = Quantizer(module, recording, Native(cpu=args.cpu), args.static)
        reference = quantizer.reference
        print(f"{'Format':<12} {'SNR':>8} {'Bytes':>11} {'Time':>7}  Layer", flush=True)
        alone: dict[str, dict[str, Measurement]] = {}
        for layer in quantizer.layers:
            formats = (format for format in args.formats if quantizer.suits(layer, format))
            own = {format: quantizer.measure({layer: format}) for format in formats}
            alone[layer] = own = {f: x for f, x in own.items() if x.bytes < reference.bytes}
            for format, x in own.items():
                size = quantizer.float_bytes(layer) - reference.bytes + x.bytes
                before, after = quantizer.times([reference, x])
                _print_row(format, x, size, f"{after / before - 1:+.0%}", layer)
        plan, whole = quantizer.choose(alone, args.snr)
        before, after = quantizer.times([reference, whole])

    print("\nChosen:", *(f"  {plan.get(x, 'float32'):<12} {printable(x)}" for x in alone), sep="\n")
    print(
        f"\n{whole.decibels:.1f} dB, {whole.bytes:,} of {reference.bytes:,} bytes, "
        f"{format_time(after)} of {format_time(before)} a call"
    )
    if args.output is not None:
        write_mlir(quantizer.quantized(plan), args.output)


def _print_row(format: str, x: Measurement, size: int, time: str, layer: str) -> None:
    print(f"{format:<12} {x.decibels:5.1f} dB {size:11,} {time:>7}  {printable(layer)}", flush=True)
