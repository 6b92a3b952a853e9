"""A pretend internet: names resolve from a table, and no socket is ever opened."""

import socket
from contextlib import suppress
from ipaddress import ip_address

import httpx

from deskhand import network
from deskhand.runtime.services.web import addresses

PUBLIC = "93.184.216.34"


def fake_internet(monkeypatch, answer, names=None):
    """`answer` makes an httpx.Response of each request. Names not listed are public. Gives what was sent."""
    sent = []

    def resolve(host):
        with suppress(ValueError):
            return [str(ip_address(host))]
        found = (names or {}).get(host, [PUBLIC])
        if not found:
            raise socket.gaierror
        return found() if callable(found) else found

    def transport(proxy, scheme):
        def handle(request):
            sent.append(request)
            request.extensions["proxy"] = proxy
            return answer(request)

        return httpx.MockTransport(handle)

    monkeypatch.setattr(addresses, "resolve", resolve)
    monkeypatch.setattr(network, "transport", transport)
    monkeypatch.setattr("urllib.request.getproxies", dict)
    monkeypatch.delenv("DESKHAND_OFFLINE")
    return sent
