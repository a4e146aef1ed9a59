import dataclasses
import re

from benchmarks.hosting import ROOT
from flask_intake.settings import Settings


def test_the_table_of_settings_is_complete():
    table = (ROOT / "docs/recipes/deployment.md").read_text(encoding="utf-8").partition("## Settings")[2]
    settings = {f"INTAKE_{field.name.upper()}" for field in dataclasses.fields(Settings)}
    assert set(re.findall(r"INTAKE_\w+", table)) == settings
