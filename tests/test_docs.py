"""The manual's examples run and use only the public API, and its links lead somewhere."""

import ast
import importlib
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PUBLIC_MODULES = [
    "flask_intake",
    *(f"flask_intake.{name}" for name in ("agents", "derive", "llm", "signals", "slots", "testing")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


@each_page
def test_examples_run(page, tmp_path):
    for fragment in blocks(page, "py"):
        compile(textwrap.dedent(fragment), page.name, "exec")
    (script := tmp_path / "examples.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert run.returncode == 0, run.stderr


@each_page
def test_examples_import_only_public_names(page):
    for example in blocks(page, "py(?:thon)?"):
        for node in ast.walk(ast.parse(textwrap.dedent(example))):
            if isinstance(node, ast.Import):
                ours = {each.name for each in node.names if each.name.startswith("flask_intake")}
                assert ours <= set(PUBLIC_MODULES)
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("flask_intake"):
                assert node.module in PUBLIC_MODULES
                public = importlib.import_module(node.module).__all__
                for each in node.names:
                    assert each.name in public or f"{node.module}.{each.name}" in PUBLIC_MODULES


def links(page):
    """Each link to a file of the project's, with its anchor."""
    found = re.findall(r'(?:\]\(|src=")([\w./-]+\.(?:md|png)|(?=#))(?:#([\w-]+))?', page.read_text("utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert not {page.resolve() for page in others} - {target for target, _ in links(readme)}
