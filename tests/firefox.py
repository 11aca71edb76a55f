"""The Firefox on PATH, for local files only."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    """One tab, driven by Marionette: Playwright drives only its own build of Firefox."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self._receive()
        self.ask("NewSession", unhandledPromptBehavior="accept")

    def _receive(self):
        size = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value", result) if isinstance(result, dict) else result

    def element(self, selector):
        """Waits for it to appear."""
        found = self.ask("FindElement", using="css selector", value=selector)
        return next(iter(found.values()))

    def click(self, selector):
        self.ask("ElementClick", id=self.element(selector))

    def text(self, selector):
        return self.ask("GetElementText", id=self.element(selector))

    def type(self, keys):
        actions = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def evaluate(self, expression):
        return self.ask("ExecuteScript", script=f"return {expression}", args=[])


def wait_for(path):
    """The bytes of a file that a browser is about to write."""
    for _ in range(1200):
        if path.exists() and (content := path.read_bytes()):
            return content
        time.sleep(0.1)
    raise TimeoutError(f"The browser did not write {path}.")


@contextmanager
def firefox(folder):
    """Its profile and its downloads go in `folder`."""
    preferences = {
        "marionette.port": 0,  # any that is free, which it then writes down
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
        "fission.autostart": False,  # fewer processes
    }
    profile = folder / "profile"
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--offline", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(folder)}, **quiet) as process:
        try:
            port = int(wait_for(profile / "MarionetteActivePort"))
            with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
                tab = Firefox(connection)
                with tab.stream:
                    tab.ask("SetTimeouts", implicit=30_000)
                    yield tab
        finally:
            process.terminate()
