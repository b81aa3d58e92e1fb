"""A stand-in for GitHub's API of comments, on loopback. Prints its address.

Usage: github.py FILE, which holds the comments of pull request 7 of own/project as a JSON array.
The tokens are `token` (a workflow's), `personal` (ada's) and `fork` (a workflow's, read-only).
"""
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

COMMENTS = Path(sys.argv[1])
ISSUES = "/repos/own/project/issues"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
USERS = {"token": BOT, "fork": BOT, "personal": {"login": "ada", "type": "User"}}


class Handler(BaseHTTPRequestHandler):
    def answer(self, comments):
        token = self.headers["Authorization"].removeprefix("Bearer ")
        url = urlsplit(self.path)
        request = f"{self.command} {url.path}"
        if token not in USERS:
            return 401, {}
        if request == "GET /user":
            return (403, {}) if USERS[token] is BOT else (200, USERS[token])
        if request == f"GET {ISSUES}/7/comments":
            query = dict(parse_qsl(url.query))
            size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
            return 200, comments[(page - 1) * size:page * size]

        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if token == "fork":
            return 403, {}
        if len(body) > 65536:
            return 422, {}
        if request == f"POST {ISSUES}/7/comments":
            comments.append({"id": 4_000_000_000 + len(comments), "user": USERS[token], "body": body})
            return 201, comments[-1]
        for comment in comments:
            if request == f"PATCH {ISSUES}/comments/{comment['id']}":
                comment["body"] = body
                return 200, comment
        return 404, {}

    def do_GET(self):
        comments = json.loads(COMMENTS.read_bytes())
        status, reply = self.answer(comments)
        COMMENTS.write_text(json.dumps(comments), encoding="utf-8")
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_POST = do_PATCH = do_GET


server = HTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
