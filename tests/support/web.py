"""Loopback servers, and mocks of the services that the web skills use."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


@dataclass
class Reply:
    body: object = b""
    """Bytes, HTML, a JSON value, or an iterator of chunks."""

    status: int = 200
    headers: dict = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests = routes, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        route = self.server.routes.get(request.path, Reply(status=404))
        reply = route(request) if callable(route) else route
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body, headers = reply.body, {"Content-Type": "application/octet-stream"}
        if isinstance(body, str):
            body, headers = body.encode(), {"Content-Type": "text/html; charset=utf-8"}
        elif isinstance(body, dict | list):
            body, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
        if isinstance(body, bytes):
            body, headers["Content-Length"] = [body], len(body)
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in body:
            self.wfile.write(chunk)

    do_CONNECT = do_HEAD = do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(routes, tls=None):
    """`routes` maps a path to a Reply, to a Reply's body, or to a function from a Request to either."""
    with Server(routes) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def redirect(url, status=302):
    return Reply(status=status, headers={"Location": url})


def page(title, *paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f"<html><head><title>{title}</title></head><body><nav><a href='/'>Home</a> <a href='/in'>Sign in</a>"
        f"</nav><article><h1>{title}</h1>{body}</article><footer>All rights reserved</footer></body></html>"
    )


def searxng(results, formats=("html", "json"), unresponsive=()):
    """Routes after docs.searxng.org/dev/search_api. Each result is (title, url, snippet)."""

    def search(request):
        if request.query.get("format", "html") not in formats:
            return Reply(status=403)
        if "q" not in request.query:
            return Reply({"error": "No query"}, 400)
        return {
            "query": request.query["q"],
            "results": [{"title": title, "url": url, "content": text} for title, url, text in results],
            "unresponsive_engines": list(unresponsive),
        }

    return {"/search": search}


def brave(results, key):
    """Routes after Brave's Web Search API, which leaves `web` out when there is nothing in it."""

    def search(request):
        if request.headers["X-Subscription-Token"] != key:
            return Reply({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
        found = [{"title": title, "url": url, "description": text} for title, url, text in results]
        return {"type": "search"} | (
            {"web": {"results": found[: int(request.query["count"])]}} if found else {}
        )

    return {"/res/v1/web/search": search}


def open_meteo(today=date(2027, 3, 3)):
    """Routes after open-meteo.com/en/docs. Each day is a degree warmer than the last."""
    places = [
        {
            "name": "Leeds",
            "latitude": 53.8,
            "longitude": -1.55,
            "country": "United Kingdom",
            "country_code": "GB",
        },
        {
            "name": "Boston",
            "latitude": 42.36,
            "longitude": -71.06,
            "country": "United States",
            "country_code": "US",
        },
        {"name": "杭州", "latitude": 30.29, "longitude": 120.16, "country": "中国", "country_code": "CN"},
        {"name": "北京", "latitude": 30.73, "longitude": 108.67, "admin1": "重庆市"},
        {"name": "北京市", "latitude": 39.91, "longitude": 116.4, "population": 18_960_744},
    ]
    now = {
        "weather_code": 61,
        "temperature_2m": 7.5,
        "apparent_temperature": 4.9,
        "relative_humidity_2m": 88,
        "wind_speed_10m": 21.0,
    }
    daily = {
        "weather_code": lambda day: 3,
        "temperature_2m_min": lambda day: day + 2.0,
        "temperature_2m_max": lambda day: day + 10.0,
        "precipitation_probability_max": lambda day: 40,
        "wind_speed_10m_max": lambda day: 30.0,
    }

    def search(request):
        found = [place for place in places if place["name"].lower() == request.query["name"].lower()]
        return {"generationtime_ms": 0.5} | ({"results": found} if found else {})

    def forecast(request):
        query, days = request.query, range(int(request.query.get("forecast_days", 7)))
        if not {"latitude", "longitude"} <= query.keys() or len(days) > 16:
            return Reply({"error": True, "reason": "Invalid parameters"}, 400)
        return {
            "current": {"time": f"{today}T14:00"} | {name: now[name] for name in query["current"].split(",")},
            "daily": {"time": [str(today + timedelta(day)) for day in days]}
            | {name: [daily[name](day) for day in days] for name in query["daily"].split(",")},
        }

    return {"/v1/search": search, "/v1/forecast": forecast}
