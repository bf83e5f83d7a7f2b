import http.client
import json
from pathlib import Path
from urllib.parse import urlsplit

from browser import editor

PATTERN = json.dumps({"pattern": {"version": 1, "ranks": 2, "messages": []}})


def ask(address: str, path: str, host: str, body: str | None = None) -> tuple[int, str]:
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("GET" if body is None else "POST", path, body, {"Host": host})
    response = connection.getresponse()
    return response.status, response.read().decode()


with editor("kept.json") as page, editor() as other:
    _, host, token, _, _ = urlsplit(page)
    port = int(host.split(":")[1])
    listeners = [row[1] for table in ("tcp", "tcp6") if Path("/proc/net", table).exists()
                 for row in map(str.split, Path("/proc/net", table).read_text().splitlines())
                 if row[1].endswith(f":{port:04X}") and row[3] == "0A"]
    assert listeners == [f"0100007F:{port:04X}"], listeners

    for name in host, f"localhost:{port}", "localhost:8000":
        assert ask(page, token, name)[0] == 200, name
    for name in "", "example.org", f"localhost.example.org:{port}", f"{host}.example.org":
        assert ask(page, token, name)[0] == 403, name
        assert ask(page, f"{token}save", name, PATTERN)[0] == 403, name
    for path in "/", token[:-2] + "/", urlsplit(other).path:
        assert ask(page, path, host)[0] == 403, path
        assert ask(page, f"{path}save", host, PATTERN)[0] == 403, path
    assert ask(page, f"{token}../kept.json", host)[0] == 404
    assert not Path("kept.json").exists()

    for body, wanted in ("{", "line 1, column 1"), (" " * (33 << 20), "over the limit of 32 MiB"):
        status, answer = ask(page, f"{token}save", host, body)
        assert status == 400 and wanted in answer, answer
    assert ask(page, f"{token}save", host, PATTERN)[0] == 200
    assert json.loads(Path("kept.json").read_text()) == json.loads(PATTERN)["pattern"]
