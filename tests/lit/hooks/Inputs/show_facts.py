"""Prints the facts in the LLVM IR on stdin, with each span as the source text that it covers."""
import hashlib
import json
import re
import sys
from pathlib import Path
from typing import Any

Facts = dict[str, Any]


def unescape(text: str) -> bytes:
    return re.sub(rb"\\(\\|..)", lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]),
                  text.encode())


def flags(thing: Facts, *names: str) -> str:
    return "".join(f" {name}" for name in names if thing.get(name))


def quote(source: bytes, thing: Facts) -> str:
    text = source[thing["begin"]:thing["end"]].decode()
    return "<" + " ".join(re.sub(r"\s//.*", "", text).split()) + ">" + flags(thing, "macro")


def show_directive(source: bytes, directive: Facts) -> None:
    print(" ", directive["name"], quote(source, directive))
    for clause in directive["clauses"]:
        print(" ", clause["name"], quote(source, clause) + flags(clause, "modified"))
        for item in clause["items"]:
            print("  item", item["index"], item["name"], quote(source, item), *(
                quote(source, part) + "".join(
                    f" {key}={part[key]}" for key in ("lower", "length", "hint") if part.get(key))
                for part in item["dimensions"]))


def show_statement(facts: Facts, sources: list[bytes], statement: Facts) -> None:
    source = sources[statement["file"]]
    print(statement["kind"],
          quote(source, statement) + flags(statement, "braced", "jumps", "calls"))
    if "directive" in statement:
        show_directive(source, statement["directive"])
    if statement["scope"] is not None:
        variables = (facts["variables"][number] for number in statement["scope"])
        print("  scope", *sorted(v["name"] + "".join(f"[{extent or ''}]" for extent in v["shape"])
                                 for v in variables))


def show(facts: Facts) -> None:
    sources = [Path(file["path"]).read_bytes() for file in facts["files"]]
    for file, source in zip(facts["files"], sources):
        assert hashlib.sha256(source).hexdigest() == file["sha256"]
    for statement in facts["statements"]:
        show_statement(facts, sources, statement)
    for site in sorted(facts["sites"], key=lambda site: (site["line"], site["column"])):
        print("kernel" if "kernel" in facts else "site", site["kind"],
              *(site[key] for key in ("name", "depth", "type", "callee")
                if site.get(key) is not None),
              f"at {site['line']}{flags(site, 'fallback', 'fatal')}")


for constant in re.findall(r'c"(\{\\22files\\22.*)\\00"', sys.stdin.read()):
    show(json.loads(unescape(constant)))
