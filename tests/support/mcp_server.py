"""An MCP server of the older handshake, over stdio. Its first argument is a way to misbehave."""

import json
import os
import socket
import sys
import time

MODE = sys.argv[1] if len(sys.argv) > 1 else ""
TOOLS = {
    "echo": lambda text="": text,
    "getPid": os.getpid,
    "hang": lambda: time.sleep(600),
    "die": lambda: sys.exit("out of cheese"),
    "read": lambda path: open(path).read(),  # noqa: SIM115
    "write": lambda path: open(path, "w").close(),
    "make_socket": lambda: socket.socket().close(),
    "variable": lambda name: [os.environ.get(name), len(os.environ.get(name, ""))],
}


def listed(cursor):
    """Three tools a page."""
    tools = [
        {"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": name != "write"}}
        for name in [*TOOLS, *filter(None, [os.path.exists("more") and "newcomer"])]
    ]
    if MODE == "odd":
        tools += [{"name": "get-pid", "inputSchema": {"type": "object"}}]
        tools += [{"name": "far", "inputSchema": {"type": "object", "properties": {"a": {"$ref": "x.json"}}}}]
    start = int(cursor or 0)
    more = MODE == "endless" or start + 3 < len(tools)
    return {"tools": tools[start : start + 3]} | ({"nextCursor": str(start + 3)} if more else {})


def called(name, arguments):
    try:
        text, failed = str(TOOLS[name](**arguments)), False
    except OSError as error:
        text, failed = str(error), True
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def answer(method, params):
    if method == "initialize":
        about = {"name": "sample", "version": "2.5"}
        return {
            "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
        }
    if method == "tools/list":
        return {"result": listed(params.get("cursor"))}
    if method == "tools/call":
        return {"result": called(params["name"], params.get("arguments") or {})}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    if MODE == "dead":
        sys.exit("no licence file")
    print("A banner, which does not belong here", flush=True)
    for message in map(json.loads, sys.stdin):
        if "id" in message and MODE != "mute":
            reply = answer(message["method"], message.get("params") or {})
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"]} | reply), flush=True)
