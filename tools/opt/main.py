"""`rnnc-opt`: `xdsl-opt` with our dialects and passes, locations, and short diagnostics."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import ClassVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.xdsl_opt_main import xDSLOptMain

from rnnc import __version__
from rnnc.dialects.module.verification import verify_module
from rnnc.frontends.mlir import PART_SEPARATOR, IRPrinter, parse_mlir, split_parts
from rnnc.plugins.tables import all_passes, new_context
from rnnc.support.errors import Error
from rnnc.support.files import decode, read_bytes, write_atomically
from rnnc.tools.exit_status import REFUSED, exit_status, report
from rnnc.tools.flags import pipeline_flags, plugin_flags, watch_flags
from rnnc.tools.flags.output_flags import STANDARD_OUTPUT
from rnnc.tools.opt.expected_errors import mismatches
from rnnc.tools.opt.pass_listing import pass_listing


class RnncOpt(xDSLOptMain):
    """Takes xdsl-opt's flags, front ends and targets."""

    version_format: ClassVar[str] = f"rnnc-opt {__version__}, on xDSL {{xdsl_version}}"

    def register_all_dialects(self) -> None:
        self.ctx = new_context()

    def register_all_passes(self) -> None:
        self.available_passes = all_passes()

    def register_all_arguments(self, arg_parser: argparse.ArgumentParser) -> None:
        super().register_all_arguments(arg_parser)
        self._usage_error = arg_parser.error
        plugin_flags.add_arguments(arg_parser)
        pipeline_flags.add_arguments(arg_parser)
        watch_flags.add_arguments(arg_parser)
        for flag, help in (
            ("--list-passes", "list the passes with their summaries and options, and stop"),
            ("--print-pipeline", "print the passes that would run, as -p reads them, and stop"),
            ("--elide-constants", "print large constants without their elements"),
        ):
            arg_parser.add_argument(flag, action="store_true", help=help)

    def setup_pipeline(self) -> None:
        try:
            plugin_flags.load(self.args)
            self.ctx = new_context()  # Now with the dialects that were loaded.
            self.ctx.allow_unregistered = self.args.allow_unregistered_dialect
            self._pipeline = pipeline_flags.from_arguments(self.args, default="")
        except Error as error:
            self._usage_error(str(error))

    def main(self) -> int:
        if self.args.list_passes or self.args.print_pipeline:
            print(pass_listing() if self.args.list_passes else self._pipeline)
            return 0
        outputs: list[str] = []
        problems: list[str] = []
        for text, parse in self._inputs():
            failure = None
            try:
                outputs.append(self._process(parse()))
            except Error as error:
                outputs.append("")
                failure = error
            if self.args.verify_diagnostics or self.args.parsing_diagnostics:
                problems += mismatches(text, self.get_input_name(), failure)
            elif failure is not None:
                problems.append(report(failure))

        output = f"{PART_SEPARATOR}\n".join(outputs)
        if self.args.output_file in (None, *STANDARD_OUTPUT):
            sys.stdout.write(output)
        elif not problems:
            write_atomically(Path(self.args.output_file), output)
        for problem in problems:
            print(f"error: {problem}", file=sys.stderr)
        return REFUSED if problems else 0

    def _inputs(self) -> Iterator[tuple[str, Callable[[], ModuleOp]]]:
        """The text of each part of the input, and how to parse it."""
        args, name = self.args, self.get_input_name()
        content = (
            sys.stdin.buffer.read() if args.input_file in (None, "-") else read_bytes(Path(name))
        )
        frontend = args.frontend or Path(name).suffix[1:]
        if frontend != "mlir" and frontend.partition("{")[0] in self.available_frontends:
            yield "", lambda: self.parse_chunk(BytesIO(content), frontend) or ModuleOp([])
            return
        text = decode(content, name)
        for part in split_parts(text) if args.split_input_file else (text,):
            yield part, partial(parse_mlir, self.ctx, part, name, not args.no_implicit_module)

    def _process(self, module: ModuleOp) -> str:
        args = self.args
        verify = not args.disable_verify
        if verify:
            verify_module(module)
        self._pipeline.run(module, watch_flags.from_arguments(args, module, verify), self.ctx)
        if args.target != "mlir" or args.syntax_highlight:
            return self.output_resulting_program(module)
        text = StringIO()
        printer = IRPrinter(text, elide=args.elide_constants)
        printer.print_generic_format = args.print_op_generic
        printer.print_properties_as_attributes = args.print_no_properties
        printer.print_debuginfo = args.print_debuginfo
        printer.print_op(module)
        return text.getvalue() + "\n"


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status(lambda: RnncOpt("Run passes on rnnc's IR.", arguments).main())


if __name__ == "__main__":
    sys.exit(main())
