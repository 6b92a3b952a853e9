"""How Deskhand reaches the network: through the system's proxies, trusting the system's certificates."""

import ipaddress
import os
import ssl
import urllib.request

import httpx
import truststore

SILENCE = 10.0
"""Seconds without a byte after which a request fails."""


def is_loopback(host: str) -> bool:
    """Whether a host is this machine by its spelling alone: looking a name up would leave the machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def proxy_for(url: httpx.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_loopback(url.host) or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    # GNOME exports its SOCKS proxy as socks://, which httpx does not know.
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


def certificates(scheme: str) -> ssl.SSLContext:
    # Not shared, since truststore holds a context's lock through each handshake, however slow the server.
    trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    if bundle and scheme == "https":  # it takes longer to load than a local request takes
        trusted.load_verify_locations(bundle)
    return trusted


def transport(proxy: str | None, scheme: str) -> httpx.BaseTransport:
    try:
        return httpx.HTTPTransport(verify=certificates(scheme), proxy=proxy)
    except (OSError, ValueError) as error:
        raise httpx.ProxyError(f"the proxy or certificate settings cannot be used ({error})") from error


class _ByProxy(httpx.BaseTransport):
    def __init__(self) -> None:
        self._transports: dict[tuple[str | None, str], httpx.BaseTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        way = proxy_for(request.url), request.url.scheme
        if way not in self._transports:
            self._transports[way] = transport(*way)
        return self._transports[way].handle_request(request)

    def close(self) -> None:
        for opened in self._transports.values():
            opened.close()


def client() -> httpx.Client:
    """A client for the host's own requests. Its user checks the offline switch and keeps the outbound log."""
    return httpx.Client(transport=_ByProxy(), timeout=SILENCE, follow_redirects=True)
