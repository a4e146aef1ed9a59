"""An intake from a WTForms form. The form itself validates the answers."""

from __future__ import annotations

import copy
import datetime as dt
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any, NoReturn

import wtforms  # type: ignore[import-untyped]
from babel.numbers import get_decimal_symbol
from werkzeug.datastructures import MultiDict
from wtforms import validators
from wtforms.fields.core import UnboundField  # type: ignore[import-untyped]
from wtforms.i18n import DummyTranslations  # type: ignore[import-untyped]

from .. import slots as kinds
from ..context import Context
from ..errors import Invalid, SetupError
from ..files import Upload
from ..intake import Intake, validator_name
from ..patterns import Pattern
from ..slots import Slot
from ..wording.lazy import as_text, is_lazy
from . import names, uploads
from .building import Handler, build, check_fields, check_handler

# By the nearest class that a field inherits from.
_KINDS: dict[str, type[Slot]] = {
    "BooleanField": kinds.Boolean,
    "FileField": kinds.File,
    "DateField": kinds.Date,
    "TimeField": kinds.Time,
    "DateTimeField": kinds.DateTime,
    "IntegerField": kinds.Integer,
    "DecimalField": kinds.Number,
    "FloatField": kinds.Number,
    "SelectMultipleField": kinds.MultiChoice,
    "SelectField": kinds.Choice,
    "EmailField": kinds.Email,
    "TelField": kinds.Phone,
    "URLField": kinds.Url,
    "TextAreaField": kinds.Text,
    "StringField": kinds.String,
}
_IMPLIED = {validators.Email: kinds.Email, validators.URL: kinds.Url}


def from_form(
    form: type[Any],
    fields: Sequence[str],
    *,
    handler: Handler | None = None,
    slots: Mapping[str, Slot] | None = None,
    **meta: Any,
) -> type[Intake]:
    """Return an intake class that asks for the fields of a WTForms form, and validates with that form.

    Args:
        form: The form class.
        fields: The names of the fields to ask for.
        handler: A function of `(values, context)` that gets the form's data, after its filters. With none,
            write `submit` in a subclass, where `self.form_data(values, context)` returns the same.
        slots: Slots of your own to use in place of derived ones, by name.
        **meta: Any `Meta` options.
    """
    if not (isinstance(form, type) and issubclass(form, wtforms.Form)):
        raise SetupError(f"Give from_form a WTForms form class, not {form!r}.")
    name, own = form.__name__.removesuffix("Form") or form.__name__, slots or {}
    declared = _declared(form)
    check_fields(form.__name__, fields, declared, own)
    source = _Source(form, declared, fields)

    def form_data(self: Intake, values: Mapping[str, Any], context: Context) -> dict[str, Any]:
        return source.validated(values)

    methods: dict[str, Any] = {validator_name(key): source.validator(key) for key in fields}
    for key in (key for key in fields if key not in own):
        methods |= source.part_validators(key)
    methods |= {"validate": form_data, "form_data": form_data}
    if handler:
        check_handler(handler, form.__name__)
        methods["submit"] = lambda self, values, context: handler(source.validated(values), context)
    return build(name, {key: own.get(key) or source.slot(key) for key in fields}, methods, meta)


def _declared(form: type[Any]) -> list[str]:
    return [key for key in dir(form) if key[0] != "_" and isinstance(getattr(form, key), UnboundField)]


def _locales(form: type[Any]) -> Any:
    """Its `Meta.locales`. As WTForms has it, a form's `Meta` inherits from those of its bases."""
    metas = dict.fromkeys(vars(base)["Meta"] for base in form.__mro__ if "Meta" in vars(base))
    return type("Meta", tuple(metas), {})().locales


def _first_message(errors: Any) -> str:
    """Those of a `FieldList` are nested, with an empty entry for each good item."""
    if isinstance(errors, dict | list | tuple):
        found = map(_first_message, errors.values() if isinstance(errors, dict) else errors)
        return next(filter(None, found), "")
    return str(errors)


class _Later(Exception):
    """A validator wants the other fields, so it waits until they have been answered."""


class _Unfinished:
    def _refuse(self, name: str) -> NoReturn:
        raise _Later

    __getattr__ = __getitem__ = __contains__ = _refuse


class _Source:
    def __init__(self, form: type[Any], declared: Sequence[str], fields: Sequence[str]) -> None:
        self.form = form
        self.fields = {key: self._bind(key) for key in fields}
        texts = [key for key in declared if issubclass(getattr(form, key).field_class, wtforms.StringField)]
        self.blank = {getattr(form, key).name or key: [""] for key in texts}  # filters expect text
        for key, field in self.fields.items():
            if getattr(field, "use_locale", False) and not _locales(form):
                raise SetupError(f"{form.__name__}.{key} has use_locale. Give the form a `Meta.locales`.")
            for rule in field.validators:
                if isinstance(rule, validators.EqualTo) and rule.fieldname not in fields:
                    raise SetupError(
                        f"{form.__name__}.{key} must equal {rule.fieldname!r}. Add it to `fields`."
                    )

    def _bind(self, key: str) -> Any:
        """One field alone: making the form, or calling for its choices, may need an app and a database."""
        unbound = getattr(self.form, key)
        later = {"choices": None} if callable(unbound.kwargs.get("choices")) else {}
        bare = wtforms.form.BaseForm((), meta=wtforms.meta.DefaultMeta())
        bare.meta.locales = ["en"]  # a field with `use_locale` can't be made without one
        field = unbound.bind(bare, unbound.name or key, translations=DummyTranslations(), **later)
        with suppress(AttributeError):  # a FieldList's is computed
            field.data = None
        return field

    def _item_form(self, key: str) -> _Source | None:
        """The form of each item, if the field is a `FieldList` of a `FormField`."""
        field = self.fields[key]
        if not isinstance(field, wtforms.FieldList):
            return None
        if not issubclass(field.unbound_field.field_class, wtforms.FormField):
            return None
        form = field.unbound_field.kwargs.get("form_class") or field.unbound_field.args[0]
        declared = sorted(_declared(form), key=lambda name: getattr(form, name).creation_counter)
        unasked = (wtforms.HiddenField, wtforms.SubmitField)
        asked = [name for name in declared if not issubclass(getattr(form, name).field_class, unasked)]
        return _Source(form, declared, asked)

    def _posted(self, values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
        posted = {prefix + name: text for name, text in self.blank.items()}
        for key, field in self.fields.items():
            if item := self._item_form(key):
                for position, each in enumerate(values.get(key) or ()):
                    posted |= item._posted(each, f"{prefix}{field.name}-{position}-")
            elif getattr(field, "use_locale", False) and values.get(key) is not None:
                point = get_decimal_symbol(_locales(self.form)[0])
                posted[prefix + field.name] = [str(values[key]).replace(".", point)]
            else:
                posted[prefix + field.name] = _as_posted(field, values.get(key))
        return posted

    def _filled(self, values: Mapping[str, Any]) -> Any:
        """The form as if a browser had posted `values`."""
        form = self.form(formdata=MultiDict[str, Any](self._posted(values)), meta={"csrf": False})
        for field in form:
            field.validators = list(map(_with_time_limit, field.validators))
        return form

    def validated(self, values: Mapping[str, Any]) -> dict[str, Any]:
        form = self._filled(values)
        asked = [form[key] for key in self.fields]
        for field in form:
            if field not in asked:  # a CAPTCHA, say: it has no answer, and must not fail the rest
                field.errors, field.validate = [], lambda *_, **__: True
        if form.validate():
            return {key: form[key].data for key in self.fields}
        key, messages = next(iter(form.errors.items()), (None, ["Those answers don't go together."]))
        raise Invalid(_first_message(messages), key if key in self.fields else None)

    def validator(self, key: str, alone: bool = False) -> Callable[..., None]:
        """Refuses a value as soon as it is given, by the rules that look at no other field."""
        inline = [rule] if (rule := getattr(self.form, f"validate_{key}", None)) else []

        def validate(intake: Intake, value: Any, context: Context) -> None:
            field = self._filled({**({} if alone else context.values), key: value})[key]
            with suppress(_Later):
                field.validate(_Unfinished(), inline)
            if field.errors:
                raise Invalid(_first_message(field.errors))

        return validate

    def part_validators(self, key: str) -> dict[str, Any]:
        if not (item := self._item_form(key)):
            return {}
        return {validator_name(f"{key}.{name}"): item.validator(name, alone=True) for name in item.fields}

    def slot(self, key: str) -> Slot:
        field, where = self.fields[key], f"{self.form.__name__}.{key}"
        flags, rules = field.flags, field.validators
        label = _text(field.label.text, " :*")
        # WTForms makes up a label in title case, which reads badly in a sentence.
        made_up = label == key.replace("_", " ").title() and not is_lazy(field.label.text)
        if item := self._item_form(key):
            parts = {name: item.slot(name) for name in item.fields}
            low = max(field.min_entries, int(bool(flags.required)))
            high = field.max_entries or max(low, 100)
            return kinds.List(kinds.Object(parts), min=low, max=high, label=None if made_up else label)
        kind = next((_KINDS[cls.__name__] for cls in type(field).__mro__ if cls.__name__ in _KINDS), None)
        if kind is None:
            raise SetupError(
                f"No slot is known for {where}, a {field.type}. Leave it out, or give slots={{{key!r}: ...}}."
            )
        if kind is kinds.Boolean and flags.required and names.is_consent(label):
            return kinds.Consent(label, description=_text(field.description))
        blank_fails = (
            flags.minlength
            or any(isinstance(rule, (*_IMPLIED, validators.NumberRange)) for rule in rules)
            or (kind is kinds.Choice and not _has_blank(field))
        )
        options: dict[str, Any] = {
            "required": bool(flags.required or (blank_fails and not flags.optional)),
            "ask": True,
            "description": _text(field.description),
            "section": (field.render_kw or {}).get("data-section"),
            "default": None if field.default in ("", []) else field.default,
        }
        if not made_up:
            options["question" if label.endswith("?") else "label"] = label
        if kind is kinds.File:
            return uploads.file_slot(field, options)
        if issubclass(kind, kinds.Choice):
            fixed = field.choices and self.form.__init__.__module__.startswith(("wtforms.", "flask_wtf."))
            return kind(_choices(field) if fixed else lambda: _choices(self._filled({})[key]), **options)
        if issubclass(kind, kinds.Number):
            bounds = {"min": flags.min, "max": flags.max}
            return names.number_slot(key, "", kind is kinds.Integer, options | bounds)
        if not issubclass(kind, kinds.String):
            return kind(**options)
        if kind is kinds.String:
            implied = (_IMPLIED[type(rule)] for rule in rules if type(rule) in _IMPLIED)
            kind = next(implied, names.text_type(key, self.form.__name__, self.fields))
        if kind is kinds.Phone and any(isinstance(rule, validators.Regexp) for rule in rules):
            kind = kinds.String  # a Phone is rewritten as E.164, which the pattern may refuse
        secret = isinstance(field, wtforms.PasswordField) or names.is_secret(key)
        return kind(min_length=flags.minlength or 1, max_length=flags.maxlength, sensitive=secret, **options)


def _with_time_limit(rule: Any) -> Any:
    matcher = getattr(rule, "matcher", re.match)  # a choice since WTForms 3.3
    if type(rule) is validators.Regexp and matcher in (re.match, re.fullmatch, re.search):
        rule = copy.copy(rule)  # the app's own form shares it
        rule.regex, rule.matcher = Pattern(rule.regex), getattr(Pattern, matcher.__name__)
    return rule


def _text(text: Any, ending: str = "") -> str:
    """A lazy string stays one, to be worded for each visitor."""
    return as_text(text) if is_lazy(text) else str(text).rstrip(ending)


def _offered(field: Any) -> list[tuple[Any, str]]:
    found = field.iter_choices()  # tuples before WTForms 3.3
    return [each[:2] if isinstance(each, tuple) else (each.value, each.label) for each in found]


def _has_blank(field: Any) -> bool:
    return any(value in ("", None) for value, _ in _offered(field))


def _choices(field: Any) -> list[tuple[Any, str]]:
    return [
        (field.coerce(value), _text(label)) for value, label in _offered(field) if value not in ("", None)
    ]


def _as_posted(field: Any, value: Any) -> list[Any]:
    if isinstance(value, list):
        return [text for item in value for text in _as_posted(field, item)]
    if value is None:
        select = isinstance(field, wtforms.SelectField) and _has_blank(field)
        return [""] if select or isinstance(field, wtforms.StringField) else []
    if isinstance(value, Upload):
        return [uploads.as_posted(value)]
    if isinstance(field, wtforms.BooleanField):
        return ["y"] if value else []
    if isinstance(value, Enum):
        return [str(text) for text, _ in _offered(field) if text and field.coerce(text) == value][:1]
    if isinstance(value, dt.datetime) and (zone := getattr(field, "tz", None)):
        value = value.astimezone((zone() if callable(zone) else zone) or value.tzinfo)
    if isinstance(value, dt.date | dt.time) and hasattr(field, "strptime_format"):
        return [value.strftime(field.strptime_format[0])]
    return [str(value)]
