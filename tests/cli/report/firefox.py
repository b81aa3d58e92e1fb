"""Drives Firefox over WebDriver BiDi."""

import base64
import json
import os
import pathlib
import re
import subprocess

import websocket

from browser import PATIENCE, Browser

KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}

# It must reach no other machine, and needs no spare processes or animation.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "fission.autostart": False,
               "dom.ipc.processPrelaunch.enabled": False, "dom.ipc.keepProcessesAlive.file": 1,
               "browser.newtab.preload": False, "ui.caretBlinkTime": 0,
               "ui.prefersReducedMotion": 1}


class Firefox(Browser):
    def __init__(self):
        super().__init__()
        pathlib.Path(self.folder, "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--remote-debugging-port=0", "--profile", self.folder],
            env=os.environ | {"HOME": self.folder}, stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE, text=True)
        url = next(found[0] for line in self.process.stderr if (found := re.search(r"ws://\S+", line)))
        self.process.stderr.close()
        self.socket = websocket.create_connection(
            f"{url}/session", PATIENCE, suppress_origin=True, http_no_proxy=["127.0.0.1"])

        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("session.subscribe", contexts=[self.tab], events=[
            "log.entryAdded", "browsingContext.userPromptOpened", "network.beforeRequestSent"])

    def quit(self):
        self.process.terminate()
        self.socket.shutdown()

    def send(self, command):
        self.socket.send(json.dumps(command))

    def receive(self):
        message = json.loads(self.socket.recv())
        if message.get("method") == "network.beforeRequestSent":
            self.requests.append(message["params"]["request"]["url"])
        elif message["type"] == "event":
            self.problems.append(message["params"])
        return message

    def evaluate(self, script):
        reply = self.call("script.evaluate", target={"context": self.tab}, awaitPromise=True,
                          expression=f"Promise.resolve({script}).then(v => JSON.stringify(v ?? null))")
        if reply["type"] != "success":
            raise RuntimeError(f"{script}: {reply['exceptionDetails']['text']}")
        return json.loads(reply["result"]["value"])

    def navigate(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def resize(self, width, height, scale=1):
        self.call("browsingContext.setViewport", context=self.tab, devicePixelRatio=scale,
                  viewport={"width": width, "height": height})

    def prefer(self, theme):
        """Firefox has no command for this, and stays light."""
        assert theme == "light"

    def act(self, kind, actions, **more):
        self.call("input.performActions", context=self.tab,
                  actions=[{"type": kind, "id": kind + str(more), "actions": actions, **more}])

    def point(self, x, y, pointer):
        self.act("pointer", [{"type": "pointerMove", "x": x, "y": y},
                             {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}],
                 parameters={"pointerType": pointer})

    def press(self, *keys):
        self.act("key", [{"type": kind, "value": KEYS.get(key, key)}
                         for key in keys for kind in ("keyDown", "keyUp")])

    def insert(self, text):
        self.press(*text)

    def picture(self):
        return base64.b64decode(self.call("browsingContext.captureScreenshot", context=self.tab)["data"])
