"""Puts a trace, the style and the script into one file that loads nothing else."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template

from rnnc.tools.explore.trace import Trace


def page(title: str, trace: Trace) -> str:
    template, style, script = (
        (files(__name__.rpartition(".")[0]) / f"page.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    # The model's names stand only in this data. With no `<` in it, none can end its element.
    data = json.dumps({"title": title, **trace.data()}, separators=(",", ":"))
    return Template(template).substitute(
        data=data.replace("<", "\\u003c"),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
