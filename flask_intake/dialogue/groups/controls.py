"""What a client needs in order to draw a group's question, and its items as rows of the summary."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ...links import plain
from ...reading.groups import Item, Question
from ...slots import Slot
from ...slots.items import stored_line
from ...text import MASK
from .group import Group
from .wording import item_text

Field = dict[str, Any]


def describe_part(group: Group, key: str) -> Field:
    part, context = group.parts[key], group.form.context
    field: Field = {
        "part": key,
        "label": context.words(part.label),
        "control": part.control,
        "required": group.needs(part),
        "sensitive": part.sensitive,
        **part.hints,
        **part.control_details(context),
    }
    field.pop("autocomplete", None)  # the browser would offer the visitor's own name for each passenger
    return field | ({"description": plain(context.words(part.description))} if part.description else {})


def entries(group: Group, item: Item) -> dict[str, Any]:
    """Each part that applies, as its control holds it. A secret is left empty."""

    def entry(part: Slot, raw: Any) -> Any:
        context = group.form.context
        return None if raw is None or part.sensitive else part.entry(part.parse(raw, context), context)

    return {key: entry(group.parts[key], item.get(key)) for key in group.applying(item)}


def prompt(group: Group, question: str) -> Field:
    slot, words, listing = group.slot, group.form.context.words, group.listing()
    field: Field = {
        "slot": group.name,
        "label": words(slot.label),
        "control": "text",
        "required": group.form.needs(slot),
        "sensitive": False,
        "question": question,
        "skippable": False,
    }
    if group.checks or (listing.question is Question.MORE and group.more):
        options = [{"value": True, "label": words("Yes")}, {"value": False, "label": words("No")}]
        return field | {"control": "boolean", "options": options}
    if listing.question is Question.MORE:
        options = [{"value": True, "label": words("Add another")}, {"value": False, "label": words("Done")}]
        return field | {"control": "boolean", "options": options}
    if listing.question is Question.FIRST:
        key = group.lacks({}) or ""
        first = describe_part(group, key)
        own = first.get("options", ()) if first["control"] == "choice" else ()
        options = [option | {"value": {key: option["value"]}} for option in own]
        if slot.takes_empty or not field["required"]:
            options.append({"value": False, "label": words("None")})
        return field | {"sensitive": first["sensitive"]} | ({"options": options} if options else {})
    if not listing.part:
        return field
    part = group.parts[listing.part]
    field |= describe_part(group, listing.part) | {"slot": (slot.path / listing.position / listing.part).key}
    field["skippable"] = not field["required"] and listing.part not in listing.items[listing.position]
    if listing.offered and not part.sensitive:
        options = [{"value": part.dump(each), "label": part.format(each, words)} for each in listing.offered]
        field |= {"control": "choice", "options": options}
    return field


def rows(group: Group) -> list[Field]:
    """One for each item, and one with no `text` that adds another. The first has the `parts` for all."""
    slot, words, count = group.slot, group.form.context.words, len(group.items)
    common = {"group": group.name, "control": "group", "sensitive": slot.sensitive}
    common |= {"section": words(slot.section)} if slot.section else {}
    removable = count > slot.min or (count == 1 and not group.form.needs(slot))
    found = [
        common
        | {
            "slot": (slot.path / position).key,
            "label": group.label(position),
            "required": not removable,
            "text": item_text(group, item) or "…",
            "value": entries(group, item),
        }
        for position, item in enumerate(group.items)
    ]
    if count < slot.max:
        label = group.label(None)
        new = common | {"slot": (slot.path / count).key, "label": label, "required": False}
        if not count and group.name in group.form.values:
            new |= {"label": words(slot.label), "text": words("None"), "required": True}
        found.append(new | {"value": entries(group, {})})
    found[0]["parts"] = [describe_part(group, key) for key in group.parts]
    return found


def typed(group: Group, values: Mapping[str, Any], echo: Callable[[str], str]) -> list[str]:
    """What controls sent for this group, as lines of the transcript. `echo` masks any secret in a text."""
    slot, context, lines = group.slot, group.form.context, []
    words = context.words

    def text(item: Any) -> str:
        if isinstance(item, Mapping) and item.keys() <= group.parts.keys():
            return echo(stored_line(group.parts, item, context))
        return MASK if slot.secret_parts else echo(str(item)[:200])

    for key, raw in values.items():
        if key == group.name and isinstance(raw, bool):
            lines.append(words("Yes") if raw else words("No"))
        elif key == group.name:
            items = raw[: slot.max] if isinstance(raw, list) else [] if raw is None else [raw]
            said = "; ".join(map(text, items)) or words("Skip" if raw is None else "None")
            labelled = words("{label}: {value}", label=words(slot.label), value=said)
            lines.append(said if context.asked == key else labelled)
        elif (place := group.locate(key)) and place[1]:
            lines.append(text({place[1]: raw}) or words("Skip"))
        elif place:
            said = words("Remove") if raw is None else text(raw)
            lines.append(words("{label}: {value}", label=group.label(place[0]), value=said))
    return lines
