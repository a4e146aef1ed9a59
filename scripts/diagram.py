"""Draw the table of transitions into docs/architecture.md: `python -m scripts.diagram`."""

import re
from pathlib import Path

from flask_intake.dialogue.phases import FILLING, TRANSITIONS, Phase

PAGE = Path(__file__).parent.parent / "docs" / "architecture.md"


def diagram() -> str:
    """In Mermaid. An arrow from the box `filling` starts at every phase inside it."""
    lines = ["stateDiagram-v2", "[*] --> choosing", "[*] --> opening", "state filling {"]
    lines += [*(f"    {phase}" for phase in FILLING), "}"]
    for phases, move, to in TRANSITIONS:
        for start in ["filling"] if phases == FILLING else phases:
            lines.append(f"{start} --> {to}: {move.replace('_', ' ')}")
    lines += [f"{phase} --> [*]" for phase in Phase if phase.final]
    return "```mermaid\n" + "\n    ".join(lines) + "\n```"


if __name__ == "__main__":
    PAGE.write_text(re.sub(r"```mermaid.*?```", diagram(), PAGE.read_text("utf-8"), flags=re.DOTALL), "utf-8")
