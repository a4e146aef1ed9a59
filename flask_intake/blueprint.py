"""What an app registers."""

from __future__ import annotations

import datetime as dt
import importlib
import inspect
import pkgutil
import traceback
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from weakref import WeakSet

from flask import Blueprint, current_app, has_request_context, request
from flask.blueprints import BlueprintSetupState
from flask_sqlalchemy import SQLAlchemy

from . import cli, console
from .console.access import served_elsewhere
from .context import Context, parameters
from .dialogue import StepResult
from .errors import SetupError
from .files import Upload
from .intake import Intake, spec_of
from .records import RecordId, dump_record
from .registry import Registry
from .runtime.understanding import Adapter
from .storage import retention, signed_links
from .storage.errors import BadLink
from .storage.owners import Grant, Owner
from .storage.store import Store
from .storage.tables import tables_for
from .web import api, messages, openapi, pages, uploads, widget
from .web.assets import TEMPLATES
from .web.backend import backend_step
from .web.callers import signed_in
from .web.requests import MAX_BODY
from .web.service import Hooks, Service, services

IntakeClass = TypeVar("IntakeClass", bound=type[Intake])
Hook = TypeVar("Hook", bound=Callable[[], Any])


class IntakeBlueprint(Blueprint):
    """The routes for a set of intakes. `db` is the app's Flask-SQLAlchemy."""

    def __init__(
        self, db: SQLAlchemy, *, adapter: Adapter | None = None, name: str = "intake", **options: Any
    ) -> None:
        if not isinstance(db, SQLAlchemy):
            raise SetupError("Give IntakeBlueprint the app's Flask-SQLAlchemy object: IntakeBlueprint(db).")
        super().__init__(name, __name__, template_folder=TEMPLATES, **options)
        self.db, self.registry, self.hooks = db, Registry(), Hooks(adapter)
        self._services: WeakSet[Service] = WeakSet()  # one for each app that it is registered on
        tables_for(db.metadata)
        self.record(self._attach)
        self.url_value_preprocessor(_prepare_request)
        for routes in (api, messages, uploads, openapi, widget, pages, console):
            routes.register(self)

    def add(self, intake: IntakeClass) -> IntakeClass:
        """Serve an intake. Works as a class decorator."""
        self.registry.add(intake)
        for service in self._services if spec_of(intake).sends_mail else ():
            service.check_mail()
        return intake

    def add_tool(
        self,
        name: str,
        *,
        schema: Mapping[str, Any],
        handler: Callable[[dict[str, Any], Context], Any],
        version: str = "",
        description: str = "",
        **meta: Any,
    ) -> type[Intake]:
        """Serve a JSON Schema as an intake, with `handler` as its `submit`."""
        from .derive import from_schema

        return self.add(
            from_schema(
                name, schema=schema, handler=handler, version=version, description=description, **meta
            )
        )

    def discover(self, package: str) -> None:
        """Import a package and all that is under it, and add each intake with a `submit` that it defines."""
        try:
            root = importlib.import_module(package)
        except ModuleNotFoundError as error:
            if not f"{package}.".startswith(f"{error.name}."):
                raise
            raise SetupError(
                f"discover() can't import {package!r}. Give its dotted name, as in an import."
            ) from error
        inside = pkgutil.walk_packages(getattr(root, "__path__", []), f"{package}.")
        names = [each.name for each in inside if not each.name.rpartition(".")[2].startswith(("_", "test_"))]
        running = [frame for frame, _ in traceback.walk_stack(None) if frame.f_code.co_name == "<module>"]
        for module in (root, *map(importlib.import_module, names)):
            if module is not root and any(frame.f_globals is vars(module) for frame in running):
                raise SetupError(
                    f"{module.__name__} is still being imported, so discover() would miss its intakes. "
                    "Import the app before it, or call discover() inside an app factory."
                )
            for name, found in list(vars(module).items()):
                ours = (
                    inspect.isclass(found)
                    and issubclass(found, Intake)
                    and found.__module__ == module.__name__
                )
                if ours and not name.startswith("_") and not _is_base(found):
                    self.add(found)

    def identify(self, hook: Hook) -> Hook:
        """Decorate a function that returns the user, `{"tenant_id": ..., "actor_id": ...}`, or None."""
        self.hooks.identify = _checked_hook(hook)
        return hook

    def staff(self, hook: Hook) -> Hook:
        """Decorate a function that opens the console: it returns False, True or a dict.

        The dict has `tenant_id`, to show that tenant's threads only, or `staff`, to say who this is, or both.
        """
        self.hooks.staff = _checked_hook(hook)
        return hook

    def step(
        self,
        intake_id: str | None = None,
        *,
        thread_id: str | None = None,
        message: str | None = None,
        values: Mapping[str, Any] | None = None,
        confirm: bool | None = None,
        revision: int | None = None,
        request_id: str | None = None,
        prefill: Mapping[str, Any] | None = None,
        context: Mapping[str, Any] | None = None,
        tenant_id: Any = None,
        actor_id: Any = None,
        locale: str | None = None,
        timezone: str | None = None,
        plain_text: bool = False,
        record: RecordId | None = None,
    ) -> StepResult:
        """Take a stored turn as the app's backend, as the HTTP route does. Commits `db.session`.

        With no `intake_id`, the person's words choose one. With no `thread_id`, a new thread begins.
        `message`, `values` and `confirm` are the input, and `revision` is that of the reply which it answers.
        A `request_id` that comes again gets its first reply. `prefill` has a new thread's starting answers,
        and `context` becomes `context.client`. `tenant_id`, `actor_id`, `locale` and `timezone` say whom the
        turn is for. `plain_text` numbers the options from now on, for a channel with no buttons.
        `record` becomes a new thread's `context.record`.

        Raises Refusal where the route would answer with an error.
        """
        owner = Owner("key", tenant_id, actor_id)
        body = {
            "thread_id": thread_id,
            "message": message,
            "values": values,
            "confirm": confirm,
            "revision": revision,
            "request_id": request_id,
            "prefill": prefill,
            "context": context,
            "locale": locale,
            "timezone": timezone,
            "record": record,
        }
        return backend_step(self._service, intake_id, owner, body, plain_text)

    def link(
        self,
        intake_id: str,
        *,
        record: RecordId | None = None,
        expires: dt.timedelta = signed_links.RECORD_LIFE,
        tenant_id: Any = None,
    ) -> str:
        """A signed address that opens an intake with `context.record` set, for whoever has it.

        It works until `expires` has passed, and only for `tenant_id`, which in a request is the caller's
        unless it is given. With neither INTAKE_PUBLIC_URL nor SERVER_NAME, it is a path with no host.
        """
        if not self.registry.get(intake_id):
            raise SetupError(f"link(): no intake has the id {intake_id!r}.")
        if record is None:
            raise SetupError("link() needs a `record`. A form for anyone is at /intakes/<id>.")
        if tenant_id is None and has_request_context():
            tenant_id = signed_in(self._service)[0]
        grant = Grant(intake_id, signed_links.ending(expires), dump_record(record), dump_record(tenant_id))
        return self.store.signed_links.url(grant)

    def resume_link(
        self,
        thread_id: str,
        *,
        expires: dt.timedelta = signed_links.RESUME_LIFE,
        tenant_id: Any = None,
        actor_id: Any = None,
    ) -> str:
        """A signed address that goes on with a thread on any device, until `expires` has passed.

        `tenant_id` and `actor_id` say whose thread it is. Raises LookupError unless just one thread fits.
        """
        resuming = self.store.resuming
        thread = self.store.threads.only(thread_id, tenant_id, actor_id)
        return self.store.signed_links.url(resuming.grant(thread, expires))

    def revoke_link(self, link: str) -> None:
        """Stop one link from working. Commits `db.session`. Raises ValueError if it is not one of ours."""
        links = self.store.signed_links
        try:
            links.revoke(signed_links.link_key(links.read(link.rpartition("#")[2])))
        except BadLink:
            raise ValueError("This link was not signed by this app.") from None
        self.db.session.commit()

    def revoke_links(
        self,
        intake_id: str | None = None,
        *,
        record: RecordId | None = None,
        thread_id: str | None = None,
        tenant_id: Any = None,
        actor_id: Any = None,
    ) -> None:
        """Stop every link made so far for a `record`, or for a `thread_id`. Commits `db.session`.

        `intake_id` and `tenant_id` narrow a record's links. A thread is named as in `resume_link`.
        """
        if (record is None) == (thread_id is None):
            raise ValueError("Say which links to revoke, with either a record or a thread_id.")
        if intake_id and not self.registry.get(intake_id):
            raise ValueError(f"There is no intake {intake_id!r}.")
        if thread_id is None:
            key = signed_links.record_key(intake_id, dump_record(record), tenant_id)
        else:
            key = signed_links.thread_key(self.store.threads.only(thread_id, tenant_id, actor_id).reference)
        self.store.signed_links.revoke(key)
        self.db.session.commit()

    def purge(
        self,
        older_than: dt.timedelta,
        *,
        intake: str | None = None,
        tenant_id: Any = None,
        dry_run: bool = False,
        drop_undelivered: bool = False,
    ) -> retention.Removal:
        """Delete this blueprint's threads that have been idle for that long. Commits `db.session`."""
        return retention.purge(
            self.store,
            older_than,
            intake=intake,
            tenant_id=tenant_id,
            hidden=served_elsewhere(self._service),
            dry_run=dry_run,
            drop_undelivered=drop_undelivered,
        )

    def erase(
        self,
        *,
        actor_id: Any = None,
        value: str | None = None,
        tenant_id: Any = None,
        dry_run: bool = False,
        drop_undelivered: bool = False,
    ) -> retention.Removal:
        """Delete one person's threads, by actor id or by an email or phone number. Commits `db.session`."""
        return retention.erase(
            self.store,
            actor_id=actor_id,
            value=value,
            tenant_id=tenant_id,
            dry_run=dry_run,
            drop_undelivered=drop_undelivered,
        )

    def file(self, id: str) -> Upload | None:
        """The attached file with that `id`, or None if it is gone. The app must check who may have it."""
        return self.store.files.get(id)

    @property
    def store(self) -> Store:
        """This blueprint's stored conversations, in the current app."""
        return self._service.store

    @property
    def _service(self) -> Service:
        return next(service for service in services().values() if service.hooks is self.hooks)

    def _attach(self, setup: BlueprintSetupState) -> None:
        app: Any = setup.app
        if "sqlalchemy" not in app.extensions:
            raise SetupError("Call db.init_app(app) before registering the IntakeBlueprint.")
        app.cli.add_command(cli.intake)  # `flask` finds it by its entry point, but a test's runner doesn't
        name = f"{setup.name_prefix}.{setup.name}".lstrip(".")
        self._services.add(service := Service(app, name, self.db, self.registry, self.hooks))
        app.extensions.setdefault("intake", {})[name] = service


def _is_base(intake: type[Intake]) -> bool:
    """A class that only shares slots or methods with its subclasses."""
    return bool(intake.__subclasses__()) and (intake.submit is Intake.submit or not intake.__spec__.slots)


def _checked_hook(hook: Callable[[], Any]) -> Callable[[], Any]:
    # A coroutine object would pass for a yes.
    if inspect.iscoroutinefunction(hook) or parameters(hook):
        raise SetupError(
            f"Write {hook.__name__} as a plain function with no arguments; it can use flask.request."
        )
    return hook


def _prepare_request(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """Runs before any `before_request` function, and so before CSRFProtect's, whenever that was set up."""
    # One more, to tell a chunked body that was cut from one that fits.
    request.max_content_length = MAX_BODY + 1
    if csrf := current_app.extensions.get("csrf"):
        # `origins` does its job for these routes.
        csrf.exempt(current_app.blueprints[request.blueprint or ""])
