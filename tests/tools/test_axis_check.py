"""A user's axis map that is wrong is refused, by a pass or by `rnnc check`."""

from pathlib import Path

import pytest

from tests.helpers.commands import command

VIEWS = Path(__file__).parents[1] / "filecheck" / "rewrites" / "views"
DISTANCE = 'AxisMap(["mk", "nk"], ["mn"])'


@pytest.mark.usefixtures("_in_empty_folder")
@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (DISTANCE, '"mk,nk->mn"', "must be an AxisMap or None"),
        (DISTANCE, 'AxisMap(["mk"], ["mn"])', "does not fit operands of ranks [2, 2]"),
        (DISTANCE, 'AxisMap(["mk", "nk"], ["mn"], {"t": Windowed()})', "has no label 't'"),
        (DISTANCE, 'AxisMap(["mk", "nk"], ["nm"])', "is not computed as"),
        ("{axis: Relation.MIXED}", "{}", "is not computed as"),
    ],
)
def test_a_wrong_map_is_refused(right, wrong, message):
    plugin = (VIEWS / "Inputs" / "lab.py").read_text()
    assert right in plugin
    Path("lab.py").write_text(plugin.replace(right, wrong))
    parts = (VIEWS / "move_custom_ops.mlir").read_text().split("// -----")
    Path("case.mlir").write_text(parts[0 if right == DISTANCE else 2])
    outcome = command("check", "case.mlir", "--load", "lab.py")
    assert outcome.status == 1
    assert message in outcome.errors
