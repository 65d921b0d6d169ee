"""How a command writes its measurements: for people, or as JSON or CSV."""

import argparse
import csv
import json
from collections.abc import Mapping, Sequence
from io import StringIO

from rnnc.tools.flags import output_flags

Row = Mapping[str, object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument(
        "--json", action="store_true", help="write a list with an object for each row"
    )
    forms.add_argument(
        "--csv", action="store_true", help="write the rows as comma-separated values"
    )
    output_flags.add_output(parser, "the file to write the report to")


def write(args: argparse.Namespace, rows: Sequence[Row], lines: Sequence[str]) -> None:
    """`lines` are for people. In CSV, a list or a dict stands in one cell, as JSON."""
    text = StringIO()
    if args.json:
        print(json.dumps(rows, indent=2, allow_nan=False), file=text)
    elif args.csv and rows:
        writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        for row in rows:
            nested = {name: json.dumps(x) for name, x in row.items() if type(x) in (list, dict)}
            writer.writerow({**row, **nested})
    elif not args.csv:
        text.writelines(f"{line}\n" for line in lines)
    output_flags.write_text(text.getvalue(), args)
