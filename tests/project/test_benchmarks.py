import re
import subprocess
import sys

import pytest

from benchmarks.__main__ import main as benchmark


@pytest.mark.full
def test_rows_of_the_benchmark(capsys, tmp_path):
    chart = tmp_path / "chart.svg"
    assert benchmark(["gru-step", "others", "--rounds", "1", "--chart", str(chart)]) == 0
    assert ">layer-norm-lstm<" in chart.read_text()
    assert re.search(r"^\| gru-step \| .* µs .* \| \d+\.\d\d \|$", capsys.readouterr().out, re.M)


@pytest.mark.full
def test_a_row_of_the_fourier_transforms(capsys):
    from benchmarks import fourier

    assert fourier.main(["rfft-320", "--rounds", "1"]) == 0
    assert re.search(r"^\| rfft-320 (\| .* µs ){3}\| \d+\.\d\d \|$", capsys.readouterr().out, re.M)


@pytest.mark.full
def test_a_row_against_jax():
    """In a process of its own, since the benchmark holds that to one core."""
    words = [sys.executable, "-m", "benchmarks.from_jax", "gru-64", "--rounds", "1"]
    output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    assert re.search(r"^\| gru-64 (\| .* µs ){2}\| \d+\.\d\d \|$", output, re.M)
