"""The OpenAPI document for the JSON routes. It names no intake, since not everyone may use each of them."""

from __future__ import annotations

from typing import Any

from flask import Blueprint, Response, request, url_for

from ..dialogue import Status
from ..text import MAX_MESSAGE
from .callers import COOKIE, HEADER
from .linked import HEADER as LINK_HEADER
from .refusals import json_response
from .requests import MAX_BODY, MAX_DEPTH, MAX_NAME, MAX_VALUES
from .uploads import NAME_HEADER

Schema = dict[str, Any]


def register(blueprint: Blueprint) -> None:
    blueprint.add_url_rule("/openapi.json", view_func=openapi)


def openapi() -> Response:
    prefix = url_for(".openapi", **request.view_args or {}).removesuffix("/openapi.json")
    return json_response(_document() | {"servers": [{"url": prefix or "/"}]})


def _of(types: str, description: str = "", **keywords: Any) -> Schema:
    """`_of("string null")` is a string or null."""
    about = {"description": description} if description else {}
    return {"type": types.split() if " " in types else types, **about, **keywords}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _object(always: Schema, sometimes: Schema | None = None, types: str = "object") -> Schema:
    return _of(types, properties=always | (sometimes or {}), required=list(always))


def _json(schema: Schema, description: str) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _step() -> Schema:
    def name(description: str) -> Schema:
        return _of("string null", description, maxLength=MAX_NAME)

    def mapping(description: str) -> Schema:
        return _of("object null", description, maxProperties=MAX_VALUES)

    said = _object({"role": _of("string")}, {"content": {"description": "Text, where the role is `user`."}})
    return _of(
        "object",
        "With no `message`, `values` or `confirm`, nothing is stored and the current state is returned.",
        properties={
            "thread_id": name("Your name for the conversation. Left out, one is made for you."),
            "message": _of("string null", "What the person typed.", maxLength=MAX_MESSAGE),
            "messages": _of("array null", "An OpenAI-style list, in place of `message`.", items=said),
            "values": mapping("Typed answers, by slot name. A null clears one."),
            "prefill": mapping("Answers that you already have. They count for a new thread only."),
            "confirm": _of("boolean null", "The answer to the summary."),
            "revision": _of("integer null", "Of the summary on show. A stale one submits nothing."),
            "request_id": name("The same one again returns the same reply, and changes nothing."),
            "resume": _of(
                "boolean null",
                "With no `thread_id`, go on with the link's thread or the user's open one. "
                "With one, the signed-in user wants the thread that was begun anonymously.",
            ),
            "finish_later": _of("boolean string null", "Asks for a link: the email address, or `true`."),
            "record": _of("integer string null", "With an API key, a new thread's `context.record`."),
            "context": mapping("For the app's hooks. `tenant_id` and `actor_id` need an API key."),
            "timezone": name("A zone name, such as `Europe/Oslo`."),
            "locale": name("A language tag, such as `en-GB`."),
        },
        examples=[{"message": "Mina Park, mina@example.com", "timezone": "Europe/London", "locale": "en-GB"}],
    )


def _control() -> Schema:
    text, flag = _of("string"), _of("boolean")
    return {
        "label": text,
        "description": text,
        "group": _of("string", "In a row for an item: the repeated group that it belongs to."),
        "part": _of("string", "Its name, if it is one part of an item."),
        "section": _of("string", "The heading that it stands under."),
        "control": _of("string", "How to enter it: `text`, `textarea`, `choice`, `date` and so on."),
        "options": _of("array", items=_object({"value": {}, "label": text})),
        "required": flag,
        "sensitive": flag,
        "min": text,
        "max": text,
        "autocomplete": text,
        "autocapitalize": text,
        "inputmode": text,
        "unit": _of("string", "What a bare number is taken to be in."),
        "wording": _of("string", "What a `consent` agrees to. Send `true` or `false`."),
        "parts": _of("array", "For an `address`, each part's control.", items=_of("object")),
        "opener": _of("string", "For an `address`, the label of a button that shows `parts`."),
        "files": _of("object", "For a `file`: `accept`, `min`, `max`, `max_size`, and the widget's `words`."),
        "value": {"description": "The answer as its control holds it. Left out if it is sensitive."},
        "text": _of("string", "The answer as people read it."),
        "was": _of("string", "If it differs from the thread's record, the text that the record has."),
        "change": _of("string", "With `was`, a note to show beside the answer."),
    }


def _line() -> Schema:
    role = _of("string", enum=["assistant", "visitor", "staff", "system"])
    return _object({"role": role, "text": _of("string")}, {"name": _of("string", "Of the member of staff.")})


def _handoff() -> Schema:
    standing = {
        "after": _of("integer", "Send it to `messages`, for what staff write from now on."),
        "staff": _of("string null", "The name of whoever has the thread."),
        "online": _of("boolean", "Whether they, or anyone who could take it, are there."),
        "presence": _of("string", "The same as a sentence."),
    }
    return _object(standing, types="object null")


def _reply() -> Schema:
    text, flag, count = _of("string"), _of("boolean"), _of("integer", minimum=0)
    asking = {"slot": _of("string null"), "question": text}
    progress = {"done": count, "total": count, "filled": _of("array", items=_ref("Row"))}
    section = _object({"title": text, "done": count, "total": count})
    sections = {
        "section": _of("string null", "The one that is being asked about."),
        "sections": _of("array", "Those that apply, if the form has any.", items=section),
    }
    always = {
        "status": _of("string", enum=list(Status)),
        "assistant_message": _of("string", "Complete in itself, for a client that shows nothing else."),
        "short_message": _of("string", "The same without the values, for a client that draws `summary`."),
        "thread_id": text,
        "idempotency_key": _of("string", "The same on every attempt to submit this thread."),
        "revision": _of("integer", "Send it back with `confirm`."),
        "intake": _of("string null", "The intake's id, once it is known."),
        "title": _of("string null"),
        "echo": _of("string null", "The person's input as the transcript has it, masked where sensitive."),
        "has_sensitive": _of(
            "boolean", "Any input may hold a secret, so show its `echo` and not what was typed."
        ),
        "slots": _of("object", "The valid answers, by slot name."),
        "missing_slots": _of("array", items=text),
        "invalid_slots": _of(
            "object", "Why values were refused.", additionalProperties=_of("array", items=text)
        ),
        "ready_to_confirm": flag,
        "ready_to_execute": flag,
        "executed": flag,
        "execution_result": {"description": "What `submit` returned. Of a model, only its primary key."},
        "prompt": _object(asking, _control() | {"skippable": flag}, "object null"),
        "summary": _of("array null", items=_ref("Row")),
        "progress": _object(progress, sections, types="object null"),
    }
    with_no_input = {
        "transcript": _of(
            "array", "Only in reply to a step with no input, as are the next four.", items=_line()
        ),
        "locale": _of("string", "The language of the replies."),
        "direction": _of("string", enum=["ltr", "rtl"]),
        "words": _of("object", "The widget's own labels in that language.", additionalProperties=text),
    }
    link = _object({"text": _of("string", "How it stands in the messages."), "label": text, "url": text})
    links = _of("array null", "The developer's links. Nothing else in a message is one.", items=link)
    later = {"label": text, "asking": flag, "message": _of("string", "What came of a request in this turn.")}
    always["finish_later"] = _object(later, types="object null")
    with_no_input["resumed"] = _of("boolean", "`resume` found a thread, so keep this `thread_id`.")
    return _object(always | {"links": links, "handoff": _handoff()}, with_no_input)


def _chat_reply() -> Schema:
    kind = {"type": _of("string", "`tool_ran` once it is submitted.", enum=["assistant", "tool_ran"])}
    details = {"text": _of("string"), "tool_name": _of("string"), "result": {}}
    return {"allOf": [_ref("Reply"), _object(kind, details)]}


_REFUSALS = {
    400: f"The body or the token is malformed, or the body is nested over {MAX_DEPTH} deep.",
    401: "The API key is not known.",
    403: "The thread is someone else's, or this caller or site may not use the intake.",
    404: "There is no such intake.",
    409: "The `thread_id` is in use for another intake or context, or was begun before signing in.",
    410: "The signed link has expired or been revoked.",
    413: f"The message is too long, or the body is over {MAX_BODY // 1024} KB.",
    415: "The body is not JSON.",
    429: "Too many requests, or too many turns in this thread.",
    503: "The database is away or busy, so send the same request again. Or its tables are missing.",
}


def _operation(id: str, summary: str, reply: Schema, refusals: tuple[int, ...], **more: Any) -> Schema:
    responses = {"200": reply} | {str(code): _json(_ref("Refusal"), _REFUSALS[code]) for code in refusals}
    for code in responses.keys() & {"429", "503"}:
        responses[code]["headers"] = {"Retry-After": {"schema": _of("integer", "Seconds, if waiting helps.")}}
    return {"operationId": id, "summary": summary, "responses": responses, **more}


def _turn(id: str, summary: str, reply: str, **more: Any) -> Schema:
    body = _json(_ref("Step"), "The person's input.") | {"required": True}
    state = _json(_ref(reply), "The conversation as it now stands.")
    return {"post": _operation(id, summary, state, tuple(_REFUSALS), requestBody=body, **more)}


def _messages(id: str, **more: Any) -> Schema:
    options = {
        "after": _of("integer", "The latest `handoff.after` that this route gave.", minimum=0),
        "read": _of("boolean", "The person has seen everything up to `after`, so it is not emailed."),
        "context": _of("object null", "With an API key, the thread's `tenant_id`."),
    }
    asked = _object({"thread_id": _of("string", minLength=1, maxLength=MAX_NAME)}, options)
    news = {"status": _of("string", enum=list(Status)), "messages": _of("array", items=_line())}
    reply = _json(_object(news | {"handoff": _handoff()}), "What is new, at once.")
    body = _json(asked, "Which thread, and since when.") | {"required": True}
    operation = _operation(
        id, "Ask what staff have written", reply, tuple(_REFUSALS), requestBody=body, **more
    )
    operation["responses"]["404"]["description"] = "There is no such thread or intake."
    del operation["responses"]["429"]
    return {"post": operation}


def _file_routes(prefix: str, id: str, intake: list[Schema]) -> Schema:
    def parameter(name: str, description: str, where: str = "query", required: bool = False) -> Schema:
        return {"name": name, "in": where, "required": required, "schema": _of("string", description)}

    thread = [
        *intake,
        parameter("thread_id", "The conversation. Left out of an upload, one is made for you."),
        parameter("tenant_id", "With an API key, as in a step's `context`."),
    ]
    about = [
        parameter("slot", "The name of a `File` slot.", required=True),
        parameter("locale", "The language of a refusal."),
        parameter(NAME_HEADER, "The file's name, percent-encoded.", "header"),
    ]
    file = _object(
        {"id": _of("string"), "name": _of("string"), "type": _of("string"), "size": _of("integer")}
    )
    kept = _json(_object({"thread_id": _of("string"), "file": file}), "Give its `id` in a step's `values`.")
    content = {"content": {"application/octet-stream": {}}, "required": True}
    upload = _operation(f"upload{id}", "Send a file", kept, tuple(_REFUSALS), parameters=thread + about)
    responses = upload["responses"]
    responses["201"] = responses.pop("200")
    responses["409"]["description"] = "The thread has ended, or is another intake's."
    responses["413"]["description"] = "The file is too large, or the thread or address has no more room."
    responses["415"]["description"] = "The slot doesn't take that type, or the body is a form."
    download = _operation(
        f"download{id}",
        "Fetch one of a thread's files",
        {"description": "The file, as an attachment.", "content": {"*/*": {}}},
        (400, 401, 403, 404, 409, 429, 503),
        parameters=[*thread, parameter("file_id", "Its `id`.", "path", required=True)],
    )
    download["responses"]["404"]["description"] = "There is no such file or intake."
    return {
        f"{prefix}/files": {"post": upload | {"requestBody": content}},
        f"{prefix}/files/{{file_id}}": {"get": download},
    }


def _api_key(where: str, name: str, description: str) -> Schema:
    return {"type": "apiKey", "in": where, "name": name, "description": description}


def _document() -> Schema:
    intake = [{"name": "intake_id", "in": "path", "required": True, "schema": _of("string")}]
    schema = _json(_of("object"), "A JSON Schema, draft 2020-12.")
    schemes = {
        "key": {"type": "http", "scheme": "bearer", "description": "One of `INTAKE_API_KEYS`."},
        "token": _api_key("header", HEADER, "16 to 200 random characters."),
        "link": _api_key(
            "header", LINK_HEADER, "What follows the `#` of a signed link. It goes beside any other of these."
        ),
        "cookie": _api_key("cookie", COOKIE, "Set if there is no token."),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "flask-intake", "version": "1"},
        "paths": {
            "/intakes/{intake_id}/step": _turn("step", "Take one turn", "Reply", parameters=intake),
            "/step": _turn(
                "chat", "Take one turn, in the intake that the person's words choose", "ChatReply"
            ),
            "/intakes/{intake_id}/messages": _messages("messages", parameters=intake),
            "/messages": _messages("messagesInChat"),
            **_file_routes("/intakes/{intake_id}", "", intake),
            **_file_routes("", "InChat", []),
            "/intakes/{intake_id}/schema": {
                "get": _operation(
                    "schema", "Describe the slots", schema, (400, 401, 403, 404), parameters=intake
                )
            },
        },
        "security": [{}, *({name: []} for name in schemes)],
        "components": {
            "securitySchemes": schemes,
            "schemas": {
                "Step": _step(),
                "Reply": _reply(),
                "ChatReply": _chat_reply(),
                "Row": _object({"slot": _of("string"), "label": _of("string")}, _control()),
                "Refusal": _object({"error": _of("string", "A fixed code."), "message": _of("string")}),
            },
        },
    }
