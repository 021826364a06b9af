"""The first inputs of the fuzzer, without its caps. `make soak` runs it at length."""

from pathlib import Path
from runpy import run_path

import pytest

FUZZ = run_path(str(Path(__file__).with_name("fuzz.py")))


@pytest.mark.slow
@pytest.mark.parametrize("target", FUZZ["TARGETS"])
def test_a_mutated_input_is_refused_by_name_or_fit_for_use(target, tmp_path):
    inputs = range(FUZZ["TARGETS"][target][1] // 25)
    accepted = sum(FUZZ["attempt"](target, number, tmp_path) for number in inputs)
    assert 0 < accepted < len(inputs)
