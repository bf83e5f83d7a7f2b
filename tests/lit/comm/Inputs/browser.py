"""Starts acc-comm's editor, and Chromium under its DevTools protocol, with real input events."""
import base64
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Point = tuple[float, float]
CTRL, SHIFT = 2, 8
KEY_CODES = {"Enter": 13, "Escape": 27, "Delete": 46}
# A frame passes first, so that the last event's handlers and the layout are done.
SETTLED = """new Promise(done => {
  const look = () => requestAnimationFrame(() =>
    document.body?.getAttribute("aria-busy") === "false" ? done() : look());
  look();
})"""


@contextmanager
def editor(*words: str) -> Iterator[str]:
    """Gives the page's address."""
    with subprocess.Popen(["acc-comm", "edit", *words], stdout=subprocess.PIPE, text=True) as one:
        try:
            assert one.stdout
            yield one.stdout.readline().strip()
        finally:
            one.terminate()
    assert one.returncode == 0, one.returncode


class Browser:
    def __init__(self) -> None:
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", "chromium", "--headless",
             *(["--no-sandbox"] if os.geteuid() == 0 else []), "--disable-gpu", "--log-level=3",
             "--no-first-run", "--disable-background-networking", "--disable-component-update",
             "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server",
             "--user-data-dir=profile", "--remote-debugging-pipe", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.calls, self.session = b"", 0, {}
        self.events: list[Any] = []
        self.call("Browser.setDownloadBehavior", behavior="allow", eventsEnabled=True,
                  downloadPath=os.path.abspath("downloads"))
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Runtime", "Page":
            self.call(f"{domain}.enable")
        self.call("Page.setInterceptFileChooserDialog", enabled=True)
        self.call("Emulation.setDeviceMetricsOverride", width=1200, height=720,
                  deviceScaleFactor=1, mobile=False)

    def close(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        self.process.wait()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 16)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert "error" not in message, message
        assert message.get("method") != "Runtime.exceptionThrown", message
        self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        return message["result"]

    def await_event(self, method: str, **params: Any) -> Any:
        while True:
            event = self.events.pop(0) if self.events else self.receive() and self.events.pop()
            if event.get("method") == method and params.items() <= event["params"].items():
                return event["params"]

    def value(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, (expression, answer)
        return answer["result"].get("value")

    def visit(self, address: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=address)
        self.await_event("Page.loadEventFired")
        self.value(SETTLED)

    def every(self, selector: str, what: str = "textContent") -> Any:
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})]"
                          f".map(one => one.{what})")

    def text(self, selector: str) -> str:
        return str(self.every(selector)[0])

    def place(self, selector: str, across: float = 0.5, down: float = 0.5) -> Point:
        box = self.every(selector, "getBoundingClientRect().toJSON()")[0]
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def mouse(self, kind: str, place: Point, modifiers: int = 0, clicks: int = 1) -> None:
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=place[0], y=place[1],
                  button="left", clickCount=clicks, modifiers=modifiers)

    def wait_until(self, condition: str) -> None:
        assert self.value(f"""new Promise(done => {{
          setTimeout(done, 60000, false);
          const look = () => ({condition} ? done(true) : requestAnimationFrame(look));
          look();
        }})"""), condition

    def drag(self, start: Point, end: Point, modifiers: int = 0, clicks: int = 1) -> None:
        for kind, place in ("Pressed", start), ("Moved", end), ("Released", end):
            if kind != "Moved" or start != end:
                self.mouse(kind, place, modifiers, clicks)
        self.value(SETTLED)

    def click(self, selector: str, modifiers: int = 0) -> None:
        place = self.place(selector)
        self.drag(place, place, modifiers)

    def press(self, key: str, modifiers: int = 0) -> None:
        text = "\r" if key == "Enter" else key if len(key) == 1 and not modifiers else ""
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=modifiers, text=text,
                      windowsVirtualKeyCode=KEY_CODES.get(key) or ord(key.upper()))
        self.value(SETTLED)

    def type(self, selector: str, text: str) -> None:
        """Replaces what a field holds."""
        self.click(selector)
        self.every(selector, "select()")
        self.call("Input.insertText", text=text)

    def enter(self, selector: str, text: str) -> None:
        self.type(selector, text)
        self.press("Enter")

    def upload(self, selector: str, path: str) -> None:
        self.click(selector)
        node = self.await_event("Page.fileChooserOpened")["backendNodeId"]
        self.call("DOM.setFileInputFiles", files=[os.path.abspath(path)], backendNodeId=node)
        self.value(SETTLED)

    def download(self, selector: str) -> str:
        self.click(selector)
        self.await_event("Browser.downloadProgress", state="completed")
        [path] = Path("downloads").iterdir()
        text = path.read_text()
        path.unlink()
        return text

    def photograph(self, name: str) -> None:
        picture = self.call("Page.captureScreenshot")["data"]
        Path(f"{name}.png").write_bytes(base64.b64decode(picture))
