"""`rnnc-opt`: `xdsl-opt` with our dialects and passes, locations, and short diagnostics."""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from io import StringIO
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp
from xdsl.xdsl_opt_main import xDSLOptMain

from rnnc.dialects.verification import verify_module
from rnnc.frontends.mlir import IRPrinter, decode, parse_mlir
from rnnc.pass_pipeline import Pipeline
from rnnc.registry import all_passes, new_context
from rnnc.support.errors import Error
from rnnc.support.files import read_bytes, write_atomically
from rnnc.tools import observers
from rnnc.tools.exit_status import REFUSED, exit_status
from rnnc.tools.expected_errors import mismatches

_SEPARATOR = "// -----"


class RnncOpt(xDSLOptMain):
    """Takes xdsl-opt's flags, front ends and targets."""

    def register_all_dialects(self) -> None:
        self.ctx = new_context()

    def register_all_passes(self) -> None:
        self.available_passes = all_passes()

    def register_all_arguments(self, arg_parser: argparse.ArgumentParser) -> None:
        super().register_all_arguments(arg_parser)
        self._usage_error = arg_parser.error
        observers.add_arguments(arg_parser)

    def setup_pipeline(self) -> None:
        try:
            self._pipeline = Pipeline.parse(self.args.passes)
        except Error as error:
            self._usage_error(str(error))

    def main(self) -> int:
        name = self.get_input_name()
        from_stdin = self.args.input_file in (None, "-")
        content = sys.stdin.buffer.read() if from_stdin else read_bytes(Path(name))
        outputs: list[str] = []
        problems: list[str] = []
        for chunk in self._chunks(decode(content, name)):
            failure = None
            try:
                outputs.append(self._process(parse_mlir(self.ctx, chunk, name)))
            except Error as error:
                outputs.append("")
                failure = error
            if self.args.verify_diagnostics or self.args.parsing_diagnostics:
                problems += mismatches(chunk, name, failure)
            elif failure is not None:
                problems.append(str(failure))

        text = f"{_SEPARATOR}\n".join(outputs)
        if self.args.output_file in (None, "-"):
            sys.stdout.write(text)
        elif not problems:
            write_atomically(Path(self.args.output_file), text)
        for problem in problems:
            print(f"error: {problem}", file=sys.stderr)
        return REFUSED if problems else 0

    def _chunks(self, text: str) -> Iterator[str]:
        """The parts of the input, each behind the blank lines that keep its line numbers."""
        lines = 0
        for chunk in re.split(_SEPARATOR, text) if self.args.split_input_file else (text,):
            yield "\n" * lines + chunk
            lines += chunk.count("\n")

    def _process(self, module: ModuleOp) -> str:
        args = self.args
        verify = not args.disable_verify
        if verify:
            verify_module(module)
        self._pipeline.run(module, observers.from_arguments(args, module, verify), self.ctx)
        if args.target != "mlir" or args.syntax_highlight:
            return self.output_resulting_program(module)
        text = StringIO()
        printer = IRPrinter(text)
        printer.print_generic_format = args.print_op_generic
        printer.print_properties_as_attributes = args.print_no_properties
        printer.print_debuginfo = args.print_debuginfo
        printer.print_op(module)
        return text.getvalue() + "\n"


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status(lambda: RnncOpt("Run passes on rnnc's IR.", arguments).main())


if __name__ == "__main__":
    sys.exit(main())
