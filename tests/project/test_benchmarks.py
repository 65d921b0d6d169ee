import re

import pytest

from benchmarks.__main__ import main as benchmark


@pytest.mark.full
def test_rows_of_the_benchmark(capsys, tmp_path):
    chart = tmp_path / "chart.svg"
    assert benchmark(["gru-step", "others", "--rounds", "1", "--chart", str(chart)]) == 0
    assert ">layer-norm-lstm<" in chart.read_text()
    assert re.search(r"^\| gru-step \| .* µs .* \| \d+\.\d\d \|$", capsys.readouterr().out, re.M)
