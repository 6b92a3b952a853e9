"""A meeting-room service to try the tutorial's `book_room` on. Bookings last an hour, and are kept in memory.

python3 docs/room_service.py
"""

import json
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "sample-key"
ROOMS = {"Alder": "small", "Birch": "small", "Cedar": "large"}


class Service(HTTPServer):
    def __init__(self, port):
        super().__init__(("127.0.0.1", port), Handler)
        self.bookings = []

    def is_free(self, room, start):
        starts = (datetime.fromisoformat(b["start"]) for b in self.bookings if b["room"] == room)
        return all(abs(other - datetime.fromisoformat(start)) >= timedelta(hours=1) for other in starts)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """GET /rooms?size=&start= lists the free rooms."""
        if self.admitted():
            asked = dict(parse_qsl(urlsplit(self.path).query))
            sized = [room for room, size in ROOMS.items() if size == asked["size"]]
            self.answer(200, [room for room in sized if self.server.is_free(room, asked["start"])])

    def do_POST(self):
        """POST /bookings takes {room, start}."""
        booking = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.admitted():
            return
        if self.server.is_free(booking["room"], booking["start"]):
            self.server.bookings.append(booking)
            self.answer(201, {"number": len(self.server.bookings)})
        else:
            self.answer(409, {"error": "The room is taken."})

    def admitted(self):
        if not (right := self.headers["Authorization"] == f"Bearer {KEY}"):
            self.answer(401, {"error": "The key is wrong."})
        return right

    def answer(self, status, value):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


if __name__ == "__main__":
    print("Serving on http://127.0.0.1:8765")
    Service(8765).serve_forever()
