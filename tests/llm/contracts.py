"""What each provider documents that it refuses, and the shape of its replies."""

import json
import re

RETIRED = ("gpt-5-mini", "gpt-5-nano", "gpt-4.1-nano", "gemini-1.5-flash")
BOUNDS = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems"}


class Refusal(Exception):
    pass


def require(condition, reason):
    if not condition:
        raise Refusal(reason)


def walk(schema, depth=1):
    yield schema, depth
    for inner in (*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()):
        yield from walk(inner, depth + 1)
    for inner in (*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())):
        yield from walk(inner, depth)


def check_schema(schema, *, banned, properties=5000, levels=10, unions=5000):
    nodes = list(walk(schema))
    require(schema.get("type") == "object", "the root must be an object")
    require(sum(len(node.get("properties", ())) for node, _ in nodes) <= properties, "too many properties")
    require(max(depth for _, depth in nodes) <= levels, "nested too deeply")
    require(sum(len(node.get("enum", ())) for node, _ in nodes) <= 1000, "too many enum values")
    mixed = [node for node, _ in nodes if "anyOf" in node or isinstance(node.get("type"), list)]
    require(len(mixed) <= unions, "too many unions")
    for node, _ in nodes:
        require(
            not node.keys() & {"allOf", "oneOf", "not", "if", "prefixItems", *banned}, "unsupported keyword"
        )
        require(node.keys() & {"type", "enum", "anyOf", "$ref"}, "a value needs a type")
        require("$ref" not in node or len(node) == 1, "$ref cannot have keywords beside it")
        require(node.get("type") != "array" or "items" in node, "an array needs items")
        if node.get("type") == "object":
            require(node.get("additionalProperties") is False, "objects must be closed")
            require(node.get("required") == list(node.get("properties", ())), "every field is required")


def check_fields(body, allowed):
    require(body["model"] not in RETIRED, "the model is shut down")
    require(body.keys() <= {"model", *allowed.split()}, f"unknown field in {sorted(body)}")


def check_sampling(body, effort):
    reasons = effort != "none" and body["model"].startswith(("gpt-6", "o3"))
    require(not (reasons and body.keys() & {"temperature", "top_p"}), "sampling needs effort none")


def check_name(name):
    require(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name), "bad name")


class Responses:
    path = "/responses"
    limits = {"banned": ()}

    def check(self, body):
        check_fields(body, "input store max_output_tokens reasoning text tools temperature top_p")
        require(body.get("store") is False, "visitors' words would be kept")
        effort = body.get("reasoning", {}).get("effort")
        require(effort != "none" or "astra" not in body["model"], "this model always reasons")
        check_sampling(body, effort)
        if wanted := body.get("text", {}).get("format"):
            check_name(wanted["name"])
            require(wanted["type"] == "json_schema" and wanted["strict"], "not strict")
            check_schema(wanted["schema"], **self.limits)
        for tool in body.get("tools", ()):
            check_name(tool["name"])
            if tool.get("strict", True):
                check_schema(tool["parameters"], **self.limits)
        items = body["input"]
        calls = [item for item in items if item.get("type") == "function_call"]
        outputs = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
        require([call["call_id"] for call in calls] == outputs, "calls and outputs do not pair up")
        if any("id" in call for call in calls):
            require(any(item.get("encrypted_content") == "sealed" for item in items), "reasoning is missing")
        require(all(item.keys() == {"role", "content"} for item in items if "type" not in item), "bad item")

    def reply(self, text, calls, stop):
        part = {"type": "output_text", "text": text}
        part = {"type": "refusal", "refusal": "No."} if stop == "refused" else part
        output = [
            {"type": "function_call", "id": f"fc_{n}", "call_id": f"c{n}", "name": name}
            | {"arguments": json.dumps(arguments)}
            for n, (name, arguments) in enumerate(calls)
        ] or [{"type": "message", "role": "assistant", "phase": "final_answer", "content": [part]}]
        aside = [{"type": "output_text", "text": "Let me see {what} I have."}]
        output.insert(0, {"type": "message", "role": "assistant", "phase": "commentary", "content": aside})
        return {
            "status": {"cut_off": "incomplete", "broken": "failed"}.get(stop, "completed"),
            "error": None,
            "incomplete_details": {"reason": "max_output_tokens"} if stop == "cut_off" else None,
            "output": [{"type": "reasoning", "summary": [], "encrypted_content": "sealed"}, *output],
            "usage": {"input_tokens": 11, "output_tokens": 7},
        }

    def error(self, **fields):
        return {"error": fields}


class Azure(Responses):
    limits = {"banned": {"pattern", "format", *BOUNDS}, "properties": 100, "levels": 5}


class Chat:
    """Ollama, and servers like it."""

    path = "/chat/completions"
    banned = ()
    signature = {}
    endings = {"cut_off": "length", "refused": "content_filter", "broken": "error"}
    error = Responses.error

    def check(self, body):
        gpt = body["model"].startswith("gpt-")  # behind a gateway
        limit = "max_completion_tokens" if gpt else "max_tokens"
        check_fields(body, f"messages {limit} response_format tools temperature reasoning_effort")
        require(not (gpt and "tools" in body) or body.get("reasoning_effort") == "none", "bad effort")
        check_sampling(body, body.get("reasoning_effort"))
        if wanted := body.get("response_format"):
            check_name(wanted["json_schema"]["name"])
            check_schema(wanted["json_schema"]["schema"], banned=self.banned)
        for tool in body.get("tools", ()):
            check_name(tool["function"]["name"])
        messages = body["messages"]
        known = {"role", "content", "tool_calls", "tool_call_id"}
        require(all(message.keys() <= known for message in messages), "unknown field in a message")
        calls = [call for message in messages for call in message.get("tool_calls", ())]
        outputs = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
        require([call["id"] for call in calls] == outputs, "calls and outputs do not pair up")
        require(all(call.items() >= self.signature.items() for call in calls), "no thought signature")

    def reply(self, text, calls, stop):
        calls = [
            {"id": f"c{n}", "type": "function", "function": {"name": name, "arguments": json.dumps(args)}}
            | self.signature
            for n, (name, args) in enumerate(calls)
        ]
        finish = self.endings.get(stop, "tool_calls" if calls else "stop")
        message = {"role": "assistant", "content": text or None, "refusal": None, "tool_calls": calls or None}
        usage = {"prompt_tokens": 11, "completion_tokens": 7}
        return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


class Gemini(Chat):
    banned = ("pattern", "const")
    signature = {"extra_content": {"google": {"thought_signature": "sealed"}}}
    endings = {
        "cut_off": "length",
        "refused": "content_filter: PROHIBITED_CONTENT",
        "recited": "content_filter: RECITATION",
        "broken": "function_call_filter: MALFORMED_FUNCTION_CALL",
    }

    def reply(self, text, calls, stop):
        reply = super().reply(text, calls, stop)
        if stop == "refused":
            del reply["choices"][0]["message"]
        return reply

    def error(self, **fields):
        return [{"error": fields}]


class Messages:
    path = "/v1/messages"

    def check(self, body):
        check_fields(body, "messages system max_tokens output_config tools")
        require("max_tokens" in body, "max_tokens is required")
        effort = body.get("output_config", {}).get("effort", "high")
        require(effort in ("low", "medium", "high", "xhigh", "max"), "no such effort")
        if wanted := body.get("output_config", {}).get("format"):
            for name, definition in wanted["schema"].get("$defs", {}).items():
                require(f'"#/$defs/{name}"' not in json.dumps(definition), "the schema is recursive")
            check_schema(wanted["schema"], banned=BOUNDS, unions=16)
        for tool in body.get("tools", ()):
            check_name(tool["name"])
            require(tool["input_schema"]["type"] == "object", "a tool takes an object")
        turns = body["messages"]
        require(turns[-1]["role"] == "user", "the last turn is the user's")
        calls = []
        for turn in turns:
            require(turn.keys() == {"role", "content"} and turn["role"] in ("user", "assistant"), "bad turn")
            blocks = turn["content"]
            require(all(block["text"] for block in blocks if block["type"] == "text"), "empty text")
            results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
            require(results == calls, "every result must follow its call, in one turn")
            calls = [block["id"] for block in blocks if block["type"] == "tool_use"]
            if any(call.startswith("toolu_") for call in calls):
                require(blocks[0].get("signature") == "sealed", "the thinking block is missing")

    def reply(self, text, calls, stop):
        blocks = [
            {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": arguments}
            for n, (name, arguments) in enumerate(calls)
        ] or [{"type": "text", "text": text}]
        reason = {"cut_off": "max_tokens", "refused": "refusal", "broken": "pause_turn"}.get(
            stop, "tool_use" if calls else "end_turn"
        )
        return {
            "content": [{"type": "thinking", "thinking": "Hm.", "signature": "sealed"}, *blocks],
            "stop_reason": reason,
            "usage": {"input_tokens": 11, "output_tokens": 7},
        }

    def error(self, **fields):
        return {"type": "error", "error": fields}
