"""The least of each vendor's streaming protocol that its client accepts. `events(None, …)` ends the turn."""

import json
import uuid

from model import Result, Tool


def text_of(content):
    """The text of a message's content, which is a string or a list of parts."""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or [])


def named_frame(event):
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"


def plain_frame(event):
    return f"data: {json.dumps(event)}\n\n"


def user_text(messages, key):
    return "".join(text_of(message[key]) for message in messages if message.get("role") == "user")


class Anthropic:
    frame = staticmethod(named_frame)

    def shell(self, command):
        return Tool("Bash", {"command": command})

    def prompts(self, request):
        return user_text(request.get("messages", []), "content")

    def result(self, request, call_id):
        for message in request["messages"]:
            for part in message["content"] if isinstance(message["content"], list) else []:
                if part.get("tool_use_id") == call_id:
                    return Result(text_of(part["content"]), part.get("is_error", False))
        return None

    def events(self, tool, call_id):
        usage = {"input_tokens": 100, "output_tokens": 10}
        start = {"id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "model": "scripted", "usage": usage}
        yield {"type": "message_start", "message": {"type": "message", "content": [], **start}}
        if tool:
            empty = {"type": "tool_use", "id": call_id, "name": tool.name, "input": {}}
            filling = {"type": "input_json_delta", "partial_json": json.dumps(tool.args)}
        else:
            empty, filling = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Finished."}
        yield {"type": "content_block_start", "index": 0, "content_block": empty}
        yield {"type": "content_block_delta", "index": 0, "delta": filling}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "usage": usage, "delta": {"stop_reason": "tool_use" if tool else "end_turn"}}
        yield {"type": "message_stop"}


class Responses:
    frame = staticmethod(named_frame)

    def shell(self, command):
        return Tool("exec_command", {"cmd": command})

    def prompts(self, request):
        return user_text(request["input"], "content")

    def result(self, request, call_id):
        outputs = (item["output"] for item in request["input"] if item.get("call_id") == call_id and "output" in item)
        return next((Result(text_of(output)) for output in outputs), None)

    def events(self, tool, call_id):
        response = {"id": f"resp_{uuid.uuid4().hex}"}
        if tool:
            item = {"type": "function_call", "call_id": call_id, "name": tool.name, "arguments": json.dumps(tool.args)}
        else:
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Finished."}]}
        yield {"type": "response.created", "response": response}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": response}


class Gemini:
    frame = staticmethod(plain_frame)

    def shell(self, command):
        return Tool("run_shell_command", {"command": command})

    def prompts(self, request):
        return user_text(request["contents"], "parts")

    def result(self, request, call_id):
        for message in request["contents"]:
            for reply in (part["functionResponse"] for part in message["parts"] if "functionResponse" in part):
                if reply.get("id", "").endswith(call_id):
                    return Result("".join(map(str, reply["response"].values())), "error" in reply["response"])
        return None

    def events(self, tool, call_id):
        part = (
            {"functionCall": {"id": call_id, "name": tool.name, "args": tool.args}} if tool else {"text": "Finished."}
        )
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


class ChatCompletions:
    frame = staticmethod(plain_frame)

    def __init__(self, shell_tool="bash"):
        self.shell_tool = shell_tool

    def shell(self, command):
        return Tool(self.shell_tool, {"command": command, "description": "A step of the script"})

    def prompts(self, request):
        return user_text(request.get("messages", []), "content")

    def result(self, request, call_id):
        replies = (message for message in request["messages"] if message.get("tool_call_id") == call_id)
        return next((Result(text_of(reply["content"])) for reply in replies), None)

    def events(self, tool, call_id):
        if tool:
            function = {"name": tool.name, "arguments": json.dumps(tool.args)}
            delta = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
        else:
            delta = {"content": "Finished."}
        yield {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if tool else "stop"}]}
