"""A blueprint's parts for one app. One blueprint can serve many apps, each with its own settings."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flask import Flask, current_app, request
from flask_sqlalchemy import SQLAlchemy

from ..errors import SetupError
from ..registry import Registry
from ..runtime.languages import choose_language
from ..runtime.understanding import Adapter, Listener
from ..settings import Settings
from ..storage.store import Store
from ..wording import Words, words_for
from .limits import RateLimit

log = logging.getLogger("flask_intake")


@dataclass
class Hooks:
    """The app's own code that a blueprint was given. It may be added after the blueprint is registered."""

    adapter: Adapter | None = None
    identify: Callable[[], Any] | None = None
    staff: Callable[[], Any] | None = None


class Service:
    def __init__(self, app: Flask, name: str, db: SQLAlchemy, registry: Registry, hooks: Hooks) -> None:
        self.registry, self.hooks = registry, hooks
        self.name = name  # as registered, for `url_for`
        self.settings = settings = Settings.from_config(app.config)
        model = settings.model or None
        if isinstance(model, str):
            from ..llm import LLM

            try:
                model = LLM(model, settings.model_api_key, settings.model_base_url, **settings.model_options)
            except ValueError as error:
                raise SetupError(f"INTAKE_MODEL: {error}") from error
        listener = Listener(
            hooks.adapter, model, always=settings.model_always, timeout=settings.model_timeout
        )
        self.store = Store(app, name, db, self.registry, listener, settings)
        self.rate_limit = RateLimit(settings)
        self.check_mail()

    def words(self, intake_id: str | None, languages: str | None) -> Words:
        """The wording that a conversation with this intake has, or with the shared chat if there is no id."""
        folder, spec = self.settings.translations, self.registry.spec(intake_id)
        # For an unknown id there is no wording of the app's to suit, so any language will do.
        registry = Registry() if intake_id and not spec else self.registry
        return words_for(choose_language(registry, spec, languages, folder), folder)

    def check_mail(self) -> None:
        for warning in self.store.mail.warnings():
            log.warning(warning)


def services() -> dict[str, Service]:
    """The current app's, by registered name."""
    found: dict[str, Service] | None = current_app.extensions.get("intake")
    if not found:
        raise SetupError("This app has no intakes yet. Call app.register_blueprint(intakes, url_prefix=...).")
    return found


def current_service() -> Service:
    """The one whose route is being served."""
    found = services()
    return next(found[name] for name in request.blueprints if name in found)
