import runpy
from pathlib import Path

from bandit_core.policies.registry import BUILT_IN

SCRIPT = runpy.run_path(str(Path(__file__).parents[3] / "docs" / "strategy_reference.py"))
TEXT = SCRIPT["PAGE"].read_text("utf-8")


def test_the_parameter_reference_is_current():
    assert SCRIPT["page"]() == TEXT, "run: python docs/strategy_reference.py"


def test_the_glossary_is_current():
    written = SCRIPT["GLOSSARY"].read_text("utf-8")
    assert SCRIPT["glossary"]() == written, "run: python docs/strategy_reference.py"


def test_every_strategy_has_its_formula_on_the_page():
    formulas = TEXT.partition(SCRIPT["MARK"])[0]
    assert [policy.name for policy in BUILT_IN if f"| `{policy.name}`" not in formulas] == []
