"""What an app registers."""

from __future__ import annotations

import datetime as dt
import inspect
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
from .discovery import intakes_in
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
from .web import api, messages, openapi, uploads, widget, widget_files
from .web.assets import TEMPLATES
from .web.backend import backend_step
from .web.callers import signed_in
from .web.hosted import pages
from .web.requests import MAX_BODY
from .web.service import Hooks, Service, services

IntakeClass = TypeVar("IntakeClass", bound=type[Intake])
Hook = TypeVar("Hook", bound=Callable[[], Any])


class IntakeBlueprint(Blueprint):
    """A Flask blueprint that serves a set of intakes: their routes, their widget and the staff console.

    Args:
        db: The app's Flask-SQLAlchemy object. The intake tables are added to its metadata.
        adapter: An `Adapter` that proposes values in place of a model.
        name: The blueprint's name. Give each its own if the app has several.
        **options: Further arguments of `flask.Blueprint`, such as `url_prefix`.
    """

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
        for routes in (api, messages, uploads, openapi, widget, widget_files, pages, console):
            routes.register(self)

    def add(self, intake: IntakeClass) -> IntakeClass:
        """Serve an intake, and return it, so that this works as a class decorator.

        Args:
            intake: A subclass of `Intake`.
        """
        self.registry.add(intake)
        if spec_of(intake).sends_mail:
            for service in self._services:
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
        """Make an intake from a JSON Schema, as `derive.from_schema` does, and serve it.

        Args:
            name: The intake's id.
            schema: The JSON Schema of an object.
            handler: A function of `(values, context)`, which stands for `submit`.
            version: Its `Meta.version`.
            description: Its `Meta.description`.
            **meta: Any other `Meta` options.
        """
        from .derive import from_schema

        return self.add(
            from_schema(
                name, schema=schema, handler=handler, version=version, description=description, **meta
            )
        )

    def discover(self, package: str) -> None:
        """Import a package and everything under it, and serve each intake that it defines.

        Args:
            package: The package's dotted name, such as `"myapp.intakes"`.
        """
        for intake in intakes_in(package):
            self.add(intake)

    def identify(self, hook: Hook) -> Hook:
        """Decorate the function that says who is signed in. Without one, everyone is an anonymous visitor.

        Args:
            hook: A function with no arguments. It returns None, an id, a dict of `tenant_id` and `actor_id`,
                or a user object with an `id` and perhaps a `tenant_id`. Flask-Login's anonymous user counts
                as None.
        """
        self.hooks.identify = _checked_hook(hook)
        return hook

    def staff(self, hook: Hook) -> Hook:
        """Decorate the function that says who may open the console. Without one, nobody may.

        Args:
            hook: A function with no arguments, which runs on every request to the console. It returns False,
                True, a response such as a redirect, or a dict. In the dict, `tenant_id` limits the person to
                that tenant's threads, `staff` says who they are, and `name` is what visitors see.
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
        """Take one stored turn as the app's backend, commit `db.session`, and return a `StepResult`.

        It needs an app context, but no request. Where the HTTP route would answer with an error, it raises
        `Refusal`.

        Args:
            intake_id: The intake's id. With none, the person's words choose an intake.
            thread_id: Your name for the conversation. With none, a new thread begins.
            message: What the person said.
            values: Answers by slot name. Besides JSON they may be dates, times, decimals, enum members or
                lists of `Upload`.
            confirm: True submits the summary that was last shown, and False refuses it.
            revision: The revision of the reply that the person is answering. If it is stale, nothing is
                submitted.
            request_id: The channel's own id for the message. If it comes again, it is not applied again, and
                gets the same reply.
            prefill: Starting answers for a new thread, in the same form as `values`.
            context: A dict that the intake gets as `context.client`.
            tenant_id: The tenant that the turn is for. Each tenant has its own thread ids, which it shares
                with holders of an API key.
            actor_id: The person that the turn is for.
            locale: The person's locale, such as `"en-GB"`.
            timezone: The person's zone, such as `"Europe/Oslo"`.
            plain_text: Whether to word this thread's replies for a channel with no buttons, from now on.
            record: The id of the record that a new thread is about.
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
        """Return a signed address that opens an intake for one record, for whoever has it.

        Nothing is stored. With neither `INTAKE_PUBLIC_URL` nor `SERVER_NAME`, the address is a path with no
        host, which suits your own pages and is left out of emails.

        Args:
            intake_id: The intake's id.
            record: The record's id, which is required: a whole number, a string or a UUID.
            expires: How long the link works, up to three years.
            tenant_id: The only tenant for which it works. In a request, this is the caller's unless you give
                it.
        """
        if not self.registry.get(intake_id):
            raise SetupError(f"link(): no intake has the id {intake_id!r}.")
        if record is None:
            raise SetupError("link() needs a `record`. A form for anyone is at /intakes/<id>.")
        if tenant_id is None and has_request_context():
            tenant_id = signed_in(self._service)[0]
        grant = Grant(
            intake_id, signed_links.expiry_time(expires), dump_record(record), dump_record(tenant_id)
        )
        return self.store.signed_links.url(grant)

    def resume_link(
        self,
        thread_id: str,
        *,
        expires: dt.timedelta = signed_links.RESUME_LIFE,
        tenant_id: Any = None,
        actor_id: Any = None,
    ) -> str:
        """Return a signed address that goes on with a thread on any device.

        It raises `LookupError` unless exactly one thread fits.

        Args:
            thread_id: The thread's name.
            expires: How long the link works.
            tenant_id: The thread's tenant, in case two have chosen the same name.
            actor_id: The thread's owner, for the same reason.
        """
        resuming = self.store.resuming
        thread = self.store.threads.only(thread_id, tenant_id, actor_id)
        return self.store.signed_links.url(resuming.grant(thread, expires))

    def revoke_link(self, link: str) -> None:
        """Stop one link from working, and commit `db.session`.

        Args:
            link: The address. If this app did not sign it, `ValueError` is raised.
        """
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
        """Stop every link and widget made so far for a record or for a thread, and commit `db.session`.

        Args:
            intake_id: Limits a record's links to this intake. Without it, that record's id is revoked in all
                intakes.
            record: The record's id. Give either this or `thread_id`.
            thread_id: The thread's name. `LookupError` is raised unless exactly one thread fits.
            tenant_id: The tenant of the record or the thread.
            actor_id: The thread's owner, in case two have chosen the same name.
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
        """Delete this blueprint's idle threads, commit `db.session`, and return a `Removal`.

        Args:
            older_than: How long a thread must have been idle.
            intake: Limits it to the intake with this id.
            tenant_id: Limits it to this tenant.
            dry_run: Whether to count the threads and delete nothing.
            drop_undelivered: Whether to delete even threads that still owe an `after_submit`, a webhook or an
                email.
        """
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
        """Delete one person's threads in all blueprints, commit `db.session`, and return a `Removal`.

        Args:
            actor_id: The person's id. Give either this or `value`.
            value: Their email address or phone number in any spelling, or another whole answer of theirs.
            tenant_id: Limits it to this tenant.
            dry_run: Whether to count the threads and delete nothing.
            drop_undelivered: Whether to delete even threads that still owe an `after_submit`, a webhook or an
                email.
        """
        return retention.erase(
            self.store,
            actor_id=actor_id,
            value=value,
            tenant_id=tenant_id,
            dry_run=dry_run,
            drop_undelivered=drop_undelivered,
        )

    def file(self, id: str) -> Upload | None:
        """Return an attached file as an `Upload`, or None if it is gone. You must check who may have it.

        Args:
            id: The file's id, as replies, webhooks and exports give it.
        """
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
