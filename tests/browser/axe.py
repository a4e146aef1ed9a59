"""Accessibility checks with axe-core."""

from axe_playwright_python.sync_playwright import Axe

_SCRIPT = Axe().axe_script
_RUN = "axe.run({resultTypes: ['violations']}).then(results => results.violations)"


def violations(page, schemes=("light", "dark")):
    """What axe finds on the page as it stands, one line for each element. Assert that it is []."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_SCRIPT)
    found = []
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        found += [
            f"{scheme}: {rule['id']} at {node['target']}: {node['failureSummary']}"
            for rule in page.evaluate(_RUN)
            for node in rule["nodes"]
        ]
    return found
