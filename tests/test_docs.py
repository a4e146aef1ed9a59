"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


@each_page
def test_examples_run(page, tmp_path):
    for fragment in blocks(page, "py"):
        compile(fragment, page.name, "exec")
    (script := tmp_path / "examples.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert run.returncode == 0, run.stderr


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r'(?:\]\(|src=")(docs/[\w/.-]+|[\w./-]+\.(?:md|png))(?:#([\w-]+))?', page.read_text(encoding="utf-8")
    ):
        target = page.parent / path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
