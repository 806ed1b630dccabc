"""Compose's network on loopback, for each Python process that has this folder on its path.

A service's name resolves to 127.0.0.1 and its port stands for a free one. The processes notice
neither, so their commands, URLs and Host headers are those of the compose file.
"""

import json
import os
import socket

_SERVICES = json.loads(os.environ["TEST_NETWORK"])
_PORTS = dict(_SERVICES.values())
_resolve, _bind, _connect = socket.getaddrinfo, socket.socket.bind, socket.socket.connect


def resolve(host, *arguments, **options):
    name = host.decode() if isinstance(host, bytes) else host
    if name not in (*_SERVICES, "127.0.0.1"):
        raise socket.gaierror(socket.EAI_NONAME, f"no service is named {name}")
    return _resolve("127.0.0.1", *arguments, **options)


def bind(self, address):
    if address[1] in _PORTS:
        assert address[0] == "0.0.0.0", "no other container could reach this address"
        address = "127.0.0.1", _PORTS[address[1]]
    _bind(self, address)


def connect(self, address):
    _connect(self, ("127.0.0.1", _PORTS[address[1]]))


socket.getaddrinfo, socket.socket.bind, socket.socket.connect = resolve, bind, connect
