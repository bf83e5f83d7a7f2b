"""Records a program whose path, text and arguments are awkward, and checks each form of report."""
import html
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

MARKUP = b"</script></style><img src=x onerror=alert(1)><!--&amp;\"'"
ODD = b"\xff\xc0\xaf\xed\xa0\x80 \x1b[31m \xe2\x80\xae"
SHOWN = "<FF><C0><AF><ED><A0><80> <U+001B>[31m <U+202E>"
NAME = b"</script><b id=x> 100% #{0} [a](1) \xc3\xa9\x1b.c"
SOURCE = b"\xef\xbb\xbf" + """#include <stdio.h>
// ODDITIES
double größe[40][50], cube[6][7][8];
int main(void) {
#pragma acc data /* é ODDITIES */ copyout(größe[0:40][0:50]) copyout(cube[0:6][0:7][0:8])
\t{
#pragma acc parallel loop
\t\tfor (int i = 0; i < 40; i++)
\t\t\tfor (int j = 0; j < 50; j++)
\t\t\t\tgröße[i][j] = i + j;
#pragma acc parallel loop
\t\tfor (int i = 0; i < 6; i++)
\t\t\tfor (int j = 0; j < 56; j++)
\t\t\t\tcube[i][j / 8][j % 8] = i;
\t}
\tdouble sum = cube[5][0][0];
\tfor (int i = 30; i < 40; i++)
\t\tfor (int j = 0; j < 50; j++)
\t\t\tsum += größe[i][j];
\tprintf("%g\\n", sum);
}
""".encode().replace(b"ODDITIES", MARKUP + ODD).replace(b"\n", b"\r\n")

# It runs outside the page, which allows no script.
PROBE = """
const page = document.querySelector("iframe").contentDocument;
const all = selector => [...page.querySelectorAll(selector)];
const box = element => element.getBoundingClientRect();
const plane = page.querySelector(".plane .used").closest("svg");
const shadeAt = y => {
  plane.scrollIntoView({block: "center"});
  const {left, top, width, height} = box(plane);
  return page.elementFromPoint(left + width / 2, top + height * y).getAttribute("class");
};
document.querySelector("output").textContent = JSON.stringify({
  tags: [...new Set(all("body *").map(element => element.localName))],
  lines: all(".line code").map(line => line.textContent),
  files: all("#source h2").map(title => title.textContent),
  command: page.querySelector("header code").textContent,
  findings: all(".finding").length,
  solids: all(".solid svg").length,
  shades: [shadeAt(0.7), shadeAt(0.8)],
  beside: box(page.querySelector(".code")).right <= box(plane).left,
  fits: all("section").every(section => section.scrollWidth <= section.clientWidth),
  lost: all("a").map(link => link.getAttribute("href")).filter(to => !page.querySelector(to)),
});
"""


def run(*command: str | bytes) -> str:
    """Every output must be UTF-8."""
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout.decode()


def report(form: str) -> str:
    text = run("acc-advise", "--format", form, "run.db")
    assert not re.search("[\x00-\x08\x0b-\x1f\u202e]", text), f"{form} has a control character"
    Path(f"report.{form}").write_text(text)
    return text


def check_text(text: str) -> None:
    assert "</script><b id=x> 100% #{0} [a](1) é<U+001B>.c:5:" in text
    quoted, caret = re.findall(r"(    5 \| .*)\n(.*\^)", text)[0]
    assert MARKUP.decode() + SHOWN in quoted
    assert re.match(r"copyout|größe|cube", quoted[len(caret) - 1:]), (quoted, caret)


def edited_by_json(document: Any) -> bytes:
    assert document["version"] == 1
    assert {finding["array"] for finding in document["findings"]} == {"größe", "cube"}
    assert document["findings"][0]["place"]["file"] == NAME.decode()
    source = SOURCE
    edits = [edit for finding in document["findings"] for edit in finding["edits"]]
    for edit in sorted(edits, key=lambda edit: (edit["begin"], edit["end"]), reverse=True):
        source = source[:edit["begin"]] + edit["text"].encode() + source[edit["end"]:]
    return source


def edited_by_sarif(document: Any) -> bytes:
    (log,) = document["runs"]
    assert document["version"] == "2.1.0" and log["columnKind"] == "unicodeCodePoints"
    text = SOURCE.decode("utf-8-sig", "surrogateescape")
    starts = [0, 0, *(line.end() for line in re.finditer("\n", text))]
    edits = []
    for result in log["results"]:
        assert log["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        assert re.fullmatch(r"[\w./%~-]+", uri) and unquote_to_bytes(uri) == NAME, uri
        for fix in result.get("fixes", []):
            for change in fix["artifactChanges"][0]["replacements"]:
                region = change["deletedRegion"]
                edits.append((starts[region["startLine"]] + region["startColumn"] - 1,
                              starts[region["endLine"]] + region["endColumn"] - 1,
                              change["insertedContent"]["text"]))
    for begin, end, new in sorted(edits, reverse=True):
        text = text[:begin] + new + text[end:]
    return text.encode("utf-8-sig", "surrogateescape")


def check_page(page: str, findings: int) -> None:
    assert "default-src 'none'" in page and not re.search(r"url\(|@import|https?:", page)
    Path("frame.html").write_text(
        f'<meta charset=utf-8><iframe width=1280 height=800 srcdoc="{html.escape(page)}"></iframe>'
        "<output></output><script>onerror = why => document.querySelector('output').append(why);"
        f"onload = () => {{{PROBE}}}</script>")
    shown = run("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--log-level=3",
                "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=profile", "--dump-dom", Path("frame.html").resolve().as_uri())
    answer = html.unescape(re.findall("<output>(.*)</output>", shown)[0])
    assert answer.startswith("{"), answer
    seen = json.loads(answer)
    assert not {"script", "img", "style"} & set(seen["tags"]), seen["tags"]
    assert seen["lines"] == SOURCE.replace(ODD, SHOWN.encode()).decode("utf-8-sig").splitlines()
    assert seen["files"] == ["</script><b id=x> 100% #{0} [a](1) é<U+001B>.c"], seen["files"]
    assert "</script></style><img src=x onerror=alert(1)>" in seen["command"], seen["command"]
    assert seen["findings"] == findings and seen["solids"] == 3, seen
    assert seen["shades"] == ["wasted", "used"], seen["shades"]
    assert seen["beside"] and seen["fits"] and not seen["lost"], seen


def record(name: bytes) -> Path:
    path = Path(os.fsdecode(name))
    path.parent.mkdir()
    path.write_bytes(SOURCE)
    run("acc-cc", "-w", "--instrument", name, "-o", "program")
    run("./program", MARKUP + ODD)
    return path


record(ODD + b"/latin.c")
assert "größe" in report("text") and "größe" in report("html")
assert json.loads(report("json"))["arrays"] and json.loads(report("sarif"))["runs"]

source_path = record(NAME)
check_text(report("text"))
facts, sarif = json.loads(report("json")), json.loads(report("sarif"))
check_page(report("html"), len(facts["findings"]))
run("acc-advise", "--fix", "run.db")
assert SOURCE != source_path.read_bytes() == edited_by_json(facts) == edited_by_sarif(sarif)
