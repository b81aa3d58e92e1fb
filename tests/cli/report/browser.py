"""What the tests do in a browser's tab. chromium.py and firefox.py each drive one, headless."""

import json
import pathlib
import shutil
import tempfile

PATIENCE = 120  # seconds


class Browser:
    """`problems` gathers the tab's script errors and dialogs, and `requests` what it fetched.

    A subclass gives `send` and `receive` for its protocol, and `evaluate`, `navigate`, `resize`,
    `prefer`, `point`, `press`, `insert`, `picture` and `quit`. Its input events are real ones.
    """

    def __init__(self):
        self.folder = tempfile.mkdtemp()
        self.sent, self.problems, self.requests = 0, [], []

    def close(self):
        self.quit()
        self.process.wait(PATIENCE)
        shutil.rmtree(self.folder, ignore_errors=True)

    def call(self, method, **params):
        self.sent += 1
        self.send({"id": self.sent, "method": method, "params": params})
        while (message := self.receive()).get("id") != self.sent:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message}")
        return message["result"]

    def settle(self):
        """Waits until a frame has been painted."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def open(self, link, theme="light", size=(1400, 1000)):
        """Loads a file, anew since each time it gets another query. A fragment may follow its name."""
        path, mark, fragment = link.partition("#")
        self.prefer(theme)
        self.resize(*size)
        self.problems, self.requests = [], []
        self.navigate(pathlib.Path(path).resolve().as_uri() + f"?{self.sent}{mark}{fragment}")
        self.settle()

    def travel(self, steps):
        """Back, or for a positive number Forward, within the document."""
        self.evaluate(f"""new Promise(done => {{
            addEventListener("hashchange", () => done(), {{once: true}});
            history.go({steps}) }})""")

    def each(self, selector, script="e.textContent"):
        """The value of `script` for each element `e` that the selector finds."""
        return self.evaluate(
            f"Array.from(document.querySelectorAll({json.dumps(selector)}), e => {script})")

    def click(self, selector, text=None, pointer="mouse"):
        """Clicks the first element that the selector finds and that has this text or title."""
        wanted = "true" if text is None else f"[e.textContent, e.title].includes({json.dumps(text)})"
        x, y = self.evaluate(f"""(() => {{
            const found = [...document.querySelectorAll({json.dumps(selector)})].find(e => {wanted});
            const middle = () => {{
                const box = found.getClientRects()[0];
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor) }};
            if (!found.contains(document.elementFromPoint(...middle())))
                found.scrollIntoView({{block: "center"}});
            return middle() }})()""")
        self.point(x, y, pointer)
        self.settle()

    def type(self, text):
        """Replaces the text of the field that has the focus."""
        self.evaluate("document.activeElement.select()")
        self.insert(text)

    def screenshot(self, path):
        self.settle()
        pathlib.Path(path).write_bytes(self.picture())
