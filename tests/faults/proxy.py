"""A loopback relay to the test's Neo4j that cuts the connection at a Bolt COMMIT."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class CuttingProxy:
    def __init__(self, uri):
        target = urlsplit(uri)
        self._target = (target.hostname, target.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        self.plan = []
        """For each coming COMMIT: "pass", or to cut "before" or "after" the server gets it."""
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                server = socket.create_connection(self._target)
                mute = threading.Event()
                for relay in (self._requests, self._replies):
                    threading.Thread(target=relay, args=(client, server, mute), daemon=True).start()

    def _requests(self, client, server, mute):
        with suppress(OSError):
            while data := client.recv(1 << 16):
                step = self.plan.pop(0) if self.plan and data.endswith(COMMIT) else "pass"
                if step == "before":
                    break
                if step == "after":
                    mute.set()
                server.sendall(data)
        _hang_up(client, server)

    def _replies(self, client, server, mute):
        with suppress(OSError):
            while (data := server.recv(1 << 16)) and not mute.is_set():
                client.sendall(data)
        _hang_up(client, server)


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
        end.close()
