"""Where a request may go. Nothing here connects: the resolver and the transport are pretended."""

import httpx
import pytest

from deskhand.sdk import Denied
from tests.support.callers import caller_for
from tests.support.internet import PUBLIC, fake_internet
from tests.support.keyring import fake_keyring

PRIVATE = [
    *(
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.7.7",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
    ),
    *("::1", "fd00::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
]


def ok(request):
    """Answers, or redirects to the address in `to`."""
    if to := request.url.params.get("to"):
        return httpx.Response(302, headers={"Location": to})
    return httpx.Response(200, json={"results": [{"url": "http://nas.test/a"}, {"url": "http://link.test/"}]})


@pytest.fixture
def get(core, tmp_path):
    def ask(url, typed=False, permissions=None, options=None, **scope):
        caller = caller_for(
            tmp_path, permissions or {"hosts": ["*"]}, urls={url} if typed else set(), **scope
        )
        return core.web.serve(caller, {"method": "GET", "url": url} | (options or {}))["status"]

    return ask


@pytest.fixture
def sent(monkeypatch):
    names = {
        "nas.test": ["10.0.0.5"],
        "searx.test": ["10.0.0.6"],
        "link.test": ["169.254.7.7"],
        "gone.test": [],
    }
    return fake_internet(monkeypatch, ok, names)


@pytest.mark.parametrize("address", PRIVATE)
def test_a_name_that_leads_to_a_private_address_is_refused(get, monkeypatch, address):
    sent = fake_internet(monkeypatch, ok, {"trap.test": [PUBLIC, address]})
    with pytest.raises(Denied, match="private address"):
        get("https://trap.test/")
    assert sent == []


def test_the_address_that_was_checked_is_the_one_connected_to(get, monkeypatch):
    answers = iter([[PUBLIC], ["10.0.0.5"]])
    sent = fake_internet(monkeypatch, ok, {"fickle.test": lambda: next(answers)})
    assert get("https://fickle.test/") == 200
    assert [(r.url.host, r.headers["host"], r.extensions["sni_hostname"]) for r in sent] == [
        (PUBLIC, "fickle.test", "fickle.test")
    ]


def test_a_typed_public_page_cannot_redirect_to_a_private_one(get, sent, core):
    with pytest.raises(Denied, match="private address"):
        get("https://news.test/?to=http://nas.test/reboot", typed=True)
    assert len(sent) == 1
    assert [(entry.url[:15], entry.status) for entry in core.outbound.latest()] == [
        ("http://nas.test", "refused"),
        ("https://news.te", "302"),
    ]


def test_a_typed_private_page_may_lead_to_another_but_not_by_way_of_a_public_one(get, sent):
    assert get("http://nas.test/?to=http://searx.test/", typed=True) == 200
    with pytest.raises(Denied):
        get("http://nas.test/?to=https://news.test/?to=http://nas.test/", typed=True)


def test_only_a_private_service_can_supply_private_addresses(get, sent):
    reachable = set()
    get("https://public-search.test/", reachable=reachable)
    assert reachable == set()
    configured = {"context": {"search_url": "http://searx.test"}, "reachable": reachable}
    with pytest.raises(Denied):
        get("http://searx.test/search", **configured)
    get("http://searx.test/search", declares=["search_url"], **configured)
    assert get("http://nas.test/a", reachable=reachable) == 200
    for other in ("http://nas.test/b", "http://link.test/"):
        with pytest.raises(Denied):
            get(other, reachable=reachable)


def test_consent_reaches_a_private_address_only_by_a_plainly_local_name(get, sent):
    assert get("http://10.0.0.5/", permissions={"hosts": ["10.0.0.5"]}) == 200
    with pytest.raises(Denied, match="private address"):
        get("http://nas.test/", permissions={"hosts": ["nas.test"]})


def test_every_hop_must_be_a_declared_host(get, sent):
    permissions = {"hosts": ["*.shop.test"]}
    assert get("https://api.shop.test/", permissions=permissions) == 200
    for url in ("https://badshop.test/", "https://api.shop.test/?to=https://other.test/"):
        with pytest.raises(Denied, match="does not declare"):
            get(url, permissions=permissions)
    assert {request.headers["host"] for request in sent} == {"api.shop.test"}


def test_offline_not_even_a_name_is_looked_up(get, core, monkeypatch):
    looked_up = []
    sent = fake_internet(monkeypatch, ok, {"news.test": lambda: looked_up.append(True) or [PUBLIC]})
    core.settings.set("offline", True)
    for url in ("https://news.test/", "http://10.0.0.5/", "http://127.0.0.1/?to=https://news.test/"):
        with pytest.raises(Denied, match="offline"):
            get(url, typed=True)
    assert ([request.url.host for request in sent], looked_up) == (["127.0.0.1"], [])


def test_a_proxy_carries_all_but_loopback_and_the_guard_still_holds(get, sent, monkeypatch):
    monkeypatch.setattr("urllib.request.getproxies", lambda: {"all": "proxy.test:3128"})
    get("https://gone.test/")
    get("http://127.0.0.1/", typed=True)
    with pytest.raises(Denied):
        get("http://nas.test/")
    assert [(r.url.host, r.extensions["proxy"]) for r in sent] == [
        ("gone.test", "http://proxy.test:3128"),
        ("127.0.0.1", None),
    ]


def test_a_secret_never_crosses_the_internet_in_the_clear(get, sent, core, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("SHOP", "tangerine-4471", ["shop.test"])
    with pytest.raises(Denied, match="HTTPS"):
        get("http://shop.test/", permissions={"secrets": {"SHOP": "shop.test"}})
    assert sent == []


def test_a_tunnels_addresses_are_public_only_with_a_certificate_and_lead_to_nothing_private(get, monkeypatch):
    sent = fake_internet(monkeypatch, ok, {"news.test": ["198.18.0.9"], "nas.test": ["10.0.0.5"]})
    assert get("https://news.test/") == get("http://news.test/", typed=True) == 200
    with pytest.raises(Denied, match="private address"):
        get("http://news.test/")
    with pytest.raises(Denied, match="private address"):
        get("http://news.test/?to=http://nas.test/", typed=True)
    assert {request.url.host for request in sent} == {"198.18.0.9"}
