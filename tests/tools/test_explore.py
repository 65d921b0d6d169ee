"""The page is opened in headless Chromium, and driven by a script that is added to a copy of it."""

import base64
import hashlib
import html
import json
import re
import subprocess

import onnx
import pytest

from tests.helpers.commands import command, printed
from tests.helpers.models import model_path
from tests.helpers.small_models import parse, quoted
from tests.tools.workbench import CELL, planted

NAME = '</script><img src=x onerror="document.title=1"><!-- $data'
DRIVER = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const click = (selector, text) => all(selector).find((node) => node.title.includes(text)).click();
const seen = {};
try { %s } catch (error) { seen.error = String(error); }
document.body.dataset.seen = JSON.stringify(seen);
"""


def browse(page, script):
    """What `script` put into `seen`. A screenshot is left beside the page."""
    script = DRIVER % script
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    text = page.read_text("utf-8").replace("script-src ", f"script-src 'sha256-{digest}' ", 1)
    copy = page.with_name("driven.html")
    copy.write_text(text.replace("</body>", f"<script>{script}</script></body>"), "utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += [f"--user-data-dir={page.parent / 'profile'}", "--window-size=1400,800"]
    flags += [f"--screenshot={page.with_suffix('.png')}", "--dump-dom", copy.as_uri()]
    done = subprocess.run(["chromium", *flags], capture_output=True, text=True, timeout=120)
    seen = json.loads(html.unescape(re.search(r'<body data-seen="([^"]*)"', done.stdout)[1]))
    assert "error" not in seen, seen["error"]
    return seen


def trace_of(page):
    return json.loads(re.search('id="trace">(.*?)</script>', page.read_text("utf-8"))[1])


@pytest.fixture
def page(tmp_path):
    return tmp_path / "trace.html"


@pytest.fixture
def model(tmp_path):
    name = quoted(NAME)
    nodes = f"[{name}] gap = Sub(x, y) [squash] {name} = Tanh(gap)"
    graph = f"g (float[8] x, float[8] y) => (float[8] {name}) {{ {nodes} }}"
    onnx.save(parse(graph), tmp_path / "<b>.onnx")
    return tmp_path / "<b>.onnx"


def test_a_source_op_is_followed_into_llvm(model, page):
    assert command("explore", model, "-o", page) == (0, "", "")
    trace = trace_of(page)
    assert trace["sources"] == [[NAME, "prim.sub"], ["squash", "prim.tanh"]]
    llvm = trace["stages"][-1]
    lines = zip(llvm["lines"], llvm["origins"], strict=True)
    origins = {trace["lines"][line]: trace["origins"][origin] for line, origin in lines}
    assert all(0 in sources for line, sources in origins.items() if "%gap = fsub" in line)
    assert [1 in sources for line, sources in origins.items() if " fdiv " in line] == [True]
    assert "<img" not in page.read_text("utf-8")


def test_each_kernel_has_its_schedule_and_if_it_ran_its_time(model, page):
    for calls in (0, 2):
        printed("explore", model, "-o", page, "--calls", calls, "--cpu", "x86-64")
        (kernel,) = trace_of(page)["kernels"]
        assert (kernel["name"], kernel["source"]) == ("squash/tanh", 1)
        assert "lanes = 4" in kernel["schedule"]
        assert (kernel["seconds"] is None) == (calls == 0)


def test_a_pass_that_only_rebuilds_the_program_shows_no_change(page):
    passes = "infer-shapes,infer-shapes,hoist-from-loops"
    printed("explore", CELL, "-o", page, "-p", passes)
    assert ["lines" in stage for stage in trace_of(page)["stages"][2:]] == [False, True]


@pytest.mark.usefixtures("_in_empty_folder")
def test_the_page_is_written_when_a_pass_fails(page):
    with pytest.raises(KeyError):
        command("explore", CELL, "-o", page, *planted("fail-in-loops", "raise-cells"))
    trace = trace_of(page)
    assert (trace["stages"][-1]["name"], "planted" in trace["error"]) == ("raise-cells", True)


@pytest.mark.full
def test_diffs_patterns_and_lights_in_a_browser(model, page):
    printed("explore", model, "-o", page, *planted("swap-sub", "set-target"))
    seen = browse(
        page,
        """
        click("button.stage", "swap-sub");
        seen.removed = texts(".row.removed");
        seen.added = texts(".row.added");
        seen.patterns = texts("#patterns span");
        click(".source", "squash");
        seen.lit = texts(".row.lit");
        click("button.stage", "LLVM IR");
        document.getElementById("only-lit").click();
        seen.llvm = texts(".row.lit").join();
        seen.names = [document.title, ...texts(".source span:first-child")];
        seen.markup = all("img, b").length;
        """,
    )
    op_names = {
        key: re.findall(r"= (prim\.\w+)", "".join(seen[key])) for key in ("removed", "added", "lit")
    }
    assert op_names["removed"][0] == "prim.sub"
    assert op_names["added"][:2] == ["prim.neg", "prim.add"]
    assert set(op_names["lit"]) == {"prim.tanh"}
    assert seen["patterns"] == ["swap_operands \N{MULTIPLICATION SIGN} 1"]
    assert "fdiv" in seen["llvm"]
    assert (seen["names"], seen["markup"]) == (["<b>.onnx", NAME, "squash"], 0)


@pytest.mark.full
def test_a_large_model_draws_only_what_is_in_sight(page):
    printed("explore", model_path("gtcrn"), "-o", page)
    seen = browse(
        page,
        """
        click(".source", "rnn.gru");
        seen.rows = all("button.stage").map((stage) => (stage.click(), all(".row").length));
        seen.lit = all(".row.lit").length;
        // Each diff must hold the whole of both sides, in order.
        const side = (stage, other) =>
          stage.diff.filter((r) => r.kind !== other).map((r) => r.stage.lines[r.at]).join();
        seen.whole = stages.every((stage, i) => !stage.diff ||
          (side(stage, "removed") === stage.lines.join() &&
           side(stage, "added") === stages[i - 1].lines.join()));
        """,
    )
    assert 0 < min(seen["rows"]) <= max(seen["rows"]) < 100
    assert seen["lit"]
    assert seen["whole"]
    assert page.stat().st_size < 20e6
