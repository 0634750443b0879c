"""`relay.py SOCKET COMMAND…` runs a command with ANTHROPIC_BASE_URL on a loopback port that leads to SOCKET."""

import contextlib
import fcntl
import os
import socket
import struct
import subprocess
import sys
import threading

SIOCSIFFLAGS, UP_LOOPBACK_RUNNING = 0x8914, 0x49


def pump(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def serve(listener, socket_path):
    while True:
        client, _ = listener.accept()
        api = socket.socket(socket.AF_UNIX)
        api.connect(socket_path)
        for ends in ((client, api), (api, client)):
            threading.Thread(target=pump, args=ends, daemon=True).start()


def main(socket_path, *command):
    if os.environ.pop("NEW_NETWORK_NAMESPACE", ""):  # where loopback starts out down
        with socket.socket() as control:
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_LOOPBACK_RUNNING))
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=serve, args=(listener, socket_path), daemon=True).start()
    return subprocess.call(
        command, env=dict(os.environ, ANTHROPIC_BASE_URL=f"http://127.0.0.1:{listener.getsockname()[1]}")
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
