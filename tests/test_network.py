import ssl
import subprocess

import httpx
import pytest

from deskhand import network
from deskhand.runtime.services.web import addresses
from deskhand.sdk import SkillError
from tests.support.callers import caller_for
from tests.support.web import serving


def test_the_proxy_in_the_environment_is_used(monkeypatch):
    with serving({"/page": b"by proxy"}) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "inside.test")
        assert network.proxy_for(httpx.URL("http://inside.test/")) is None
        assert network.proxy_for(httpx.URL("http://outside.test/")) == proxy.url
        with network.client() as client:
            assert client.get("http://outside.test/page").content == b"by proxy"
    assert proxy.requests[0].target == "http://outside.test/page"


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_company_certificate_is_honoured_and_checked_against_the_name(
    core, tmp_path, monkeypatch, variable
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = (
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setattr(addresses, "resolve", lambda host: ["127.0.0.1"])

    def get(host):
        url = f"https://{host}:{server.server_port}/"
        return core.web.serve(
            caller_for(tmp_path, {"hosts": ["*"]}, urls={url}), {"method": "GET", "url": url}
        )

    with serving({"/": b"fine"}, tls) as server:
        with pytest.raises(SkillError, match="CERTIFICATE"):
            get("localhost")
        monkeypatch.setenv(variable, str(certificate))
        assert get("localhost")["status"] == 200
        with pytest.raises(SkillError, match="mismatch"):
            get("127.0.0.1")
