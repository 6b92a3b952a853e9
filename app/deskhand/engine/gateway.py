"""The engine's way out of the machine: it obeys the offline switch and keeps the outbound log."""

import httpx

from deskhand import network
from deskhand.engine.interface import EngineError
from deskhand.store.outbound import Outbound
from deskhand.store.settings import Settings


class Gateway:
    def __init__(self, settings: Settings, outbound: Outbound) -> None:
        self._settings = settings
        self._outbound = outbound

    def client(self, purpose: str, url: str, silence: float) -> httpx.Client:
        """A client for addresses under `url`, which gives up after `silence` seconds without a byte."""

        def begin(request: httpx.Request) -> None:
            if self._settings.offline and not network.is_loopback(request.url.host):
                raise EngineError(
                    "offline", f"Deskhand is offline, so it did not contact {request.url.host}."
                )
            # A redirect to a content network carries a signature in its query.
            address = str(request.url.copy_with(query=None, userinfo=b""))
            request.extensions["entry"] = self._outbound.record(purpose, request.method, address, "no answer")

        def conclude(response: httpx.Response) -> None:
            self._outbound.conclude(response.request.extensions["entry"], response.status_code)

        client = network.client()
        client.base_url = httpx.URL(url)
        client.timeout = httpx.Timeout(silence, connect=network.SILENCE)
        client.event_hooks = {"request": [begin], "response": [conclude]}
        return client
