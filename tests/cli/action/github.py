"""A stand-in for GitHub on loopback: the API of comments, and git over HTTP. Prints its address.

Usage: github.py FOLDER. There, comments.json holds the comments of pull request 7 of own/project, and
own/ the repositories. All are private, and own/secret is closed to a workflow's token.
The tokens are `token` (a workflow's), `personal` (ada's) and `fork` (a workflow's, read-only).

faults.json lists what the next requests get in place of their answers. Each has the `request` that it
is for, by its start, and may have a `status` (else the connection is closed), `headers`, a `message`,
and `done` if the request takes effect all the same.
"""
import base64
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

FOLDER = Path(sys.argv[1])
COMMENTS = FOLDER / "comments.json"
FAULTS = FOLDER / "faults.json"
ISSUES = "/repos/own/project/issues"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
USERS = {"token": BOT, "fork": BOT, "personal": {"login": "ada", "type": "User"}}


class Handler(BaseHTTPRequestHandler):
    def answer(self, comments, data):
        token = self.headers["Authorization"].removeprefix("Bearer ")
        url = urlsplit(self.path)
        request = f"{self.command} {url.path}"
        if token not in USERS:
            return 401, {"message": "Bad credentials"}
        if request == "GET /user":
            return (403, {}) if USERS[token] is BOT else (200, USERS[token])
        if request == f"GET {ISSUES}/7/comments":
            query = dict(parse_qsl(url.query))
            size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
            return 200, comments[(page - 1) * size:page * size]

        body = json.loads(data)["body"]
        if token == "fork":
            return 403, {"message": "Resource not accessible by integration"}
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

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def take_fault(self):
        faults = json.loads(FAULTS.read_bytes())
        if not faults or not f"{self.command} {self.path}".startswith(faults[0]["request"]):
            return None
        FAULTS.write_text(json.dumps(faults[1:]), encoding="utf-8")
        return faults[0]

    def serve_api(self, data):
        fault = self.take_fault()
        if not fault or fault.get("done"):
            comments = json.loads(COMMENTS.read_bytes())
            status, answer = self.answer(comments, data)
            COMMENTS.write_text(json.dumps(comments), encoding="utf-8")
        if not fault:
            self.reply(status, {}, json.dumps(answer).encode())
        elif "status" in fault:
            body = json.dumps({"message": fault["message"]}) if "message" in fault else "<html>"
            self.reply(fault["status"], fault.get("headers", {}), body.encode())

    def serve_git(self, data):
        given = self.headers.get_all("Authorization", [])
        if len(given) != 1:
            return self.reply(400 if given else 401, {}, b"")
        token = base64.b64decode(given[0].split()[1]).decode().removeprefix("x-access-token:")
        if token not in USERS or self.path.startswith("/own/secret") and USERS[token] is BOT:
            return self.reply(404, {}, b"")
        url = urlsplit(self.path)
        variables = {"PATH": os.environ["PATH"], "GIT_PROJECT_ROOT": FOLDER, "GIT_HTTP_EXPORT_ALL": "1",
                     "REQUEST_METHOD": self.command, "PATH_INFO": url.path, "QUERY_STRING": url.query,
                     "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                     "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
                     "GIT_PROTOCOL": self.headers.get("Git-Protocol", "")}
        output = subprocess.run(["git", "http-backend"], input=data, env=variables, stdout=subprocess.PIPE)
        head, body = output.stdout.split(b"\r\n\r\n", 1)
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return self.reply(int(headers.pop("Status", "200")[:3]), headers, body)

    def do_GET(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        (self.serve_git if self.path.startswith("/own/") else self.serve_api)(data)

    do_POST = do_PATCH = do_GET


server = HTTPServer(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
