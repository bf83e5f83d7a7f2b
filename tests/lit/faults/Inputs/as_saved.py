"""as_saved.py FOLDER SOURCE...: each source has `// record:` arguments, as in tests/lit/advice.
Saved with a byte-order mark, CRLF, Cyrillic variables and an odd path, it must get the same report
and the same fix as it does in plain ASCII, and its patch must apply."""
import difflib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

MARK = "\ufeff"
ODD_NAME = 'my "códe"/pro g\\ram 模.c'
LATIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
CYRILLIC = "абвгдежзийклмнопрстуфхцчшщАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩ"
DECLARATION = (r"(?:\b(?:int|long|float|double|size_t|char)\b|\benum \{|#define)[ *(]*(\w+)"
               r"|, \**(\w+) =")
KEPT = {"main", "int", "long", "const", "restrict", "sizeof", "vector", "zero", "self", "copy"}


def disguise(text: str) -> str:
    """Each name keeps its length in characters, and so its column."""
    names = {a or b for a, b in re.findall(DECLARATION, text)} - KEPT
    table = str.maketrans(LATIN, CYRILLIC)
    text = re.sub(r'"acc|"\)|"(?:\\.|[^"\\\n])*"|#include.*|\w+',
                  lambda word: word[0].translate(table) if word[0] in names else word[0], text)
    return MARK + text.replace("\n", "\r\n")


def reveal(text: str) -> str:
    return text.translate(str.maketrans(CYRILLIC, LATIN))


def run(folder: Path, *command: str, given: bytes | None = None) -> bytes:
    outside_git = {**os.environ, "GIT_CEILING_DIRECTORIES": str(folder.parent)}
    return subprocess.check_output(command, cwd=folder, input=given, env=outside_git)


def regions(tree: object) -> list[object]:
    """Those of a SARIF log, with their columns in characters."""
    if isinstance(tree, dict) and "startLine" in tree:
        return [tree]
    parts = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else []
    return [region for part in parts for region in regions(part)]


def advise(folder: Path, name: str, text: str, runs: list[str]) -> tuple[str, str]:
    """Returns what the program and the advisor print, and the fixed source."""
    source = folder / name
    source.parent.mkdir(parents=True)
    source.write_bytes(text.encode())
    run(folder, "acc-cc", "-w", "--instrument", name, "-lm", "-o", "program")
    databases = [f"{number}.db" for number in range(len(runs))]
    printed = b"".join(run(folder, "env", f"ACCCLUSTER_DB={database}", "./program", *words.split())
                       for database, words in zip(databases, runs))
    report = run(folder, "acc-advise", *databases).decode().replace(name, "NAME")
    log = json.loads(run(folder, "acc-advise", "--format", "sarif", *databases))
    patch = run(folder, "acc-advise", "--diff", *databases)
    run(folder, "acc-advise", "--fix", *databases)
    fixed = source.read_bytes()
    for command in ["git apply --whitespace=nowarn", "patch --batch -p1"] if patch else []:
        source.write_bytes(text.encode())
        run(folder, *command.split(), given=patch)
        assert source.read_bytes() == fixed, f"{command} differs from --fix in {folder}"
    # The text's columns count bytes, as a compiler's do. Its carets show the characters.
    report = re.sub(r"(NAME:\d+):\d+", r"\1", report)
    return "\n".join([printed.decode(), report, *map(str, regions(log))]), fixed.decode()


def compare(expected: str, found: str) -> bool:
    sys.stdout.writelines(difflib.unified_diff(expected.splitlines(True), found.splitlines(True)))
    return expected == found


def check(folder: Path, source: Path) -> bool:
    text = source.read_text()
    runs = re.findall(r"^// record: (.*)$", text, re.M)[0].split("|")
    text = re.sub(r"^//.*\n", "", text, flags=re.M)
    report, fixed = advise(folder / "plain", "program.c", text, runs)
    odd_report, odd_fixed = advise(folder / "odd földer", ODD_NAME, disguise(text), runs)
    return all([compare(report, reveal(odd_report)),
                compare(MARK + fixed.replace("\n", "\r\n"), reveal(odd_fixed))])


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    shutil.rmtree(folder, ignore_errors=True)
    failed = [source.name for source in map(Path, sys.argv[2:])
              if not check(folder / source.stem, source)]
    if failed:
        sys.exit(f"these differ: {failed}")


if __name__ == "__main__":
    main()
