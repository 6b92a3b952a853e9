"""Which addresses a request may reach."""

import json
import socket
from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from deskhand.runtime.scope import Caller
from deskhand.sdk import SkillError

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
TUNNELLED = ip_network("198.18.0.0/15")
"""Tunnelling proxies, common in China, answer every public name with an address from this range."""


def parse_url(text: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and 0 < port_of(url) < 65536:
            return url.copy_with(fragment=None, raw_path=url.raw_path)
    raise SkillError(
        "invalid_url", f"{text[:200]!r} is not a web address.", "url", example="https://example.com/page"
    )


def port_of(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def same_site(first: httpx.URL, then: httpx.URL) -> bool:
    """The same origin, or its upgrade to HTTPS."""
    ends = [(url.scheme, port_of(url)) for url in (first, then)]
    return first.host == then.host and (ends[0] == ends[1] or ends == [("http", 80), ("https", 443)])


def matches(url: httpx.URL, pattern: str) -> bool:
    """Whether a host pattern, which may name a port, covers an address."""
    bare = pattern.lower().replace("[", "").replace("]", "")
    return any(fnmatchcase(host, bare) for host in (url.host, f"{url.host}:{port_of(url)}"))


def resolve(host: str) -> list[str]:
    return list(
        dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    )


def unwrap(text: str) -> Address:
    """An IPv6 address that only carries an IPv4 one is judged as that."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return IPv4Address(int(address) & 0xFFFFFFFF)
        return address.ipv4_mapped or address.sixtofour or address
    return address


def is_public(address: Address) -> bool:
    special = address.is_multicast or address.is_reserved or getattr(address, "is_site_local", False)
    return address.is_global and not special


def _parsed(texts: list[str]) -> list[httpx.URL]:
    found = []
    for text in texts:
        with suppress(SkillError):
            found.append(parse_url(text))
    return found


def _plainly_local(host: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(host))
    return host == "localhost" or host.endswith(".local")


def chosen_by_user(caller: Caller, url: httpx.URL) -> bool:
    """Whether the user typed this address, configured it, or consented to it by a plainly local name."""
    manifest, context = caller.skill.manifest, caller.scope.context
    configured = [
        context.get(field) or "" for field in ("search_url", "weather_url") if field in manifest.context
    ]
    return (
        url in _parsed(list(caller.scope.urls))
        or any(same_site(base, url) for base in _parsed(configured))
        or (
            _plainly_local(url.host)
            and any("*" not in host and matches(url, host) for host in manifest.permissions.hosts)
        )
    )


def addresses_in(body: bytes) -> set[str]:
    """The web addresses among the strings of a JSON answer."""
    try:
        texts, waiting = [], [json.loads(body)]
    except (ValueError, RecursionError):
        return set()
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict | list):
            waiting += item.values() if isinstance(item, dict) else item
        elif isinstance(item, str) and item.startswith("http"):
            texts.append(item)
    return {str(url) for url in _parsed(texts)}
