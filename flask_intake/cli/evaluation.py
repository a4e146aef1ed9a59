"""Scoring an app's intakes on turns that its developers write."""

from __future__ import annotations

import datetime as dt
import functools
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any
from zoneinfo import ZoneInfo

import click
from flask import current_app
from flask.cli import with_appcontext

from ..context import is_dynamic
from ..dialogue import Form, Phase, Status, StepResult
from ..dialogue.answers import flatten
from ..errors import Invalid
from ..intake import Intake
from ..runtime.understanding import Listener
from ..testing import NOW, ScriptedAdapter, form_of
from ..text import fold
from ..web.service import services
from .cases import BadCase, Case, at_line, read_cases
from .common import Rehearsal, find_intake, harmless, intake_ids, printable

ANY = "*"


@dataclass
class Outcome:
    case: Case
    reply: StepResult
    settled: bool  # whether the reader left nothing for a model
    wrong: bool = False  # whether a wrong value was stored. Asking again is a miss, but is not wrong
    misses: list[str] = field(default_factory=list)


@click.command("eval")
@click.argument("file", type=click.File(encoding="utf-8-sig"))
@click.option("--model", is_flag=True, help="Use the app's model or adapter, which may be billed.")
@click.option("--fail-under", type=click.FloatRange(0, 100), default=0, metavar="PERCENT", help="For CI.")
@with_appcontext
def evaluate(file: IO[str], model: bool, fail_under: float) -> None:
    """Score the intakes on a JSON Lines file of turns, and list the misses. Nothing is submitted.

    \b
    {"intake": "booking", "asked": "guests", "text": "6, not 4", "values": {"guests": 6}}
    """
    if model and not any(service.store.listener.adapter for service in services().values()):
        raise click.UsageError("--model needs INTAKE_MODEL, or an adapter.")
    examiner, tally = _Examiner(model), dict[str, Counter[str]]()
    for case in read_cases(file):
        with at_line(case.line), current_app.test_request_context():
            outcome = examiner.play(case)
        if outcome.misses:
            said = f"reply: {outcome.reply.short_message}"
            click.echo(
                printable("\n  ".join([f"line {case.line}: {_shown(case.text)}", *outcome.misses, said]))
            )
        group = str(outcome.reply.intake)
        for name in ("all", group, *([f"{group}/{case.stage}"] if case.stage else [])):
            tally.setdefault(name, Counter()).update(
                turns=1,
                exact=int(not outcome.misses),
                wrong=int(outcome.wrong),
                settled=int(outcome.settled),
                false_submits=int(outcome.reply.executed and not case.submits),
            )
    total = tally.pop("all")
    click.echo("\n".join(_table([*sorted(tally.items()), ("all", total)])))
    if 100 * total["exact"] < fail_under * total["turns"]:
        sys.exit(1)


def _table(rows: list[tuple[str, Counter[str]]]) -> Iterator[str]:
    width, shares = max(len(name) for name, _ in rows), ("exact", "wrong", "settled")
    yield f"{'':{width}}  turns{''.join(f'{share:>9}' for share in shares)}  false submits"
    for name, count in rows:
        figures = "".join(f"{count[share] / count['turns']:9.1%}" for share in shares)
        yield printable(f"{name:{width}}{count['turns']:7}{figures}{count['false_submits']:15}")


def _shown(value: Any) -> str:
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)


class _Examiner:
    def __init__(self, use_model: bool) -> None:
        self.use_model = use_model
        self.harmless: Callable[..., type[Intake]] = functools.cache(harmless)

    def play(self, case: Case) -> Outcome:
        service, intake = find_intake(case.intake or _only_intake())
        listener, spy = service.store.listener, ScriptedAdapter()
        now = dt.datetime.combine(case.today or NOW.date(), NOW.time(), ZoneInfo(service.settings.timezone))
        begin = functools.partial(Rehearsal, self.harmless(intake), service, now=now, locale=case.locale)
        state = _set_the_scene(begin(Listener(), values=case.known), case)

        talk = begin(Listener(spy), state=state)
        before = form_of(talk)
        reply = talk.step(case.text)
        if self.use_model and (spy.calls or listener.always):
            talk = begin(listener, state=state)
            reply = talk.step(case.text)
        outcome = Outcome(case, reply, settled=not spy.calls)
        _judge(outcome, before, form_of(talk))
        return outcome


def _only_intake() -> str:
    if len(ids := intake_ids()) != 1:
        raise BadCase(f"add 'intake', as one of: {', '.join(ids)}.")
    return ids[0]


def _set_the_scene(talk: Rehearsal, case: Case) -> dict[str, Any]:
    """The state in which the person speaks: `asked` is the question, or else whatever follows `known`."""
    reply, form = talk.step(), form_of(talk)
    if reply.status == Status.ERROR:
        raise BadCase("the intake's own code failed. Its traceback is in the log.")
    if refused := next(iter(reply.invalid_slots), None):
        raise BadCase(f"'known' is refused at {refused!r}: {reply.invalid_slots[refused][0]}")
    if unclear := form.state.revisit:
        raise BadCase(f"'known' is ambiguous at {unclear[0]!r}. Write it as in a reply's `slots`.")
    for name in (*dict(flatten(form.spec, case.values)), *filter(None, [case.asked])):
        if name not in form.spec.fields:
            raise BadCase(f"there is no slot {name!r}. Use one of: {', '.join(form.spec.fields)}.")
    if not case.asked:
        return talk.state
    return talk.state | {"asked": case.asked, "revisit": [case.asked], "phase": Phase.ASKING.value}


def _judge(outcome: Outcome, before: Form, after: Form) -> None:
    case, had, has = outcome.case, before.dumped(), after.dumped()
    wanted = dict(flatten(after.spec, case.values))
    for name, slot in after.spec.fields.items():
        if name in wanted:
            accepted = _accepted(after, name, wanted[name])
        elif is_dynamic(slot.default) or name in before.dormant ^ after.dormant:
            continue  # it follows from other answers
        else:
            accepted = [had.get(name)]
        got = has.get(name)
        if not (_plain(got) in map(_plain, accepted) or (ANY in accepted and got is not None)):
            outcome.misses.append(f"{name}: wanted {' or '.join(map(_shown, accepted))}, got {_shown(got)}")
            outcome.wrong |= got not in (None, had.get(name))
    if outcome.reply.executed != case.submits:
        outcome.misses.append("not submitted" if case.submits else "SUBMITTED without agreement")
    if outcome.reply.status == Status.ERROR:
        outcome.misses.append("the intake's own code failed")


def _accepted(form: Form, name: str, wanted: Any) -> list[Any]:
    """The JSON forms that count as right. For a slot of one value, a list means any of them."""
    slot = form.slots.get(name) or form.spec.fields[name]
    several = isinstance(wanted, list) and wanted and slot.kind not in ("list", "multichoice")
    accepted = []
    for raw in wanted if several else [wanted]:
        try:
            as_given = raw in (None, ANY) or name not in form.slots
            accepted.append(raw if as_given else slot.dump(slot.parse(raw, form.context)))
        except Invalid as error:
            reason = form.context.words.reason(error)
            raise BadCase(f"{_shown(raw)} is no value for {name!r}. {reason}") from None
    return accepted


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return fold(value) if isinstance(value, str) else value


COMMANDS = [evaluate]
