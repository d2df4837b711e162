"""A scripted server on loopback that speaks OpenAI's protocol, for the real client to call.

    with ScriptedServer(failure(429), says("Hello"), calls("recall", query="Acme")) as server:
        openai.OpenAI(base_url=server.url, api_key="any")

Each request takes the next step of the script, and the last step repeats. A step is a `Response`,
or a function from the `Request` to one. `server.requests` holds what arrived.
"""

import json
import threading
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    """With names in lower case."""
    body: dict

    @property
    def prompt(self):
        return "\n".join(message.get("content") or "" for message in self.body["messages"])


@dataclass(frozen=True)
class Response:
    body: object
    """Bytes are sent as they are, and anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


def says(content, *, finish_reason="stop", tokens=(100, 20), **message):
    """A chat completion. A list or a mapping as `content` is sent as JSON text."""
    if isinstance(content, list | dict):
        content = json.dumps(content)
    message = {"role": "assistant", "content": content, **message}
    return Response(
        {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {
                "prompt_tokens": tokens[0],
                "completion_tokens": tokens[1],
                "total_tokens": sum(tokens),
            },
        }
    )


def calls(tool, /, **arguments):
    """A chat completion that calls one tool."""
    function = {"name": tool, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}
    return says(None, finish_reason="tool_calls", tool_calls=[call])


def embeds(vector_of):
    """A step that embeds each input with `vector_of`, and lists the results last first."""

    def step(request):
        data = [
            {"object": "embedding", "index": index, "embedding": list(vector_of(text))}
            for index, text in enumerate(request.body["input"])
        ]
        return Response({"object": "list", "model": "scripted", "data": data[::-1]})

    return step


def failure(status, message="scripted failure"):
    """An error. It asks for a retry after a millisecond, so that tests do not wait."""
    return Response({"error": {"message": message}}, status, {"retry-after-ms": "1"})


class ScriptedServer:
    def __init__(self, *script):
        self.script = list(script)
        self.requests = []
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return step(request) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(self.rfile.read(int(headers["content-length"])))
        response = self.server.answer(Request(self.path, headers, body))
        sent = response.body
        if not isinstance(sent, bytes):
            sent = json.dumps(sent).encode()
        self.send_response(response.status)
        fixed = {"Content-Type": "application/json", "Content-Length": len(sent)}
        for name, value in (fixed | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(sent)

    def log_message(self, *_):
        pass
