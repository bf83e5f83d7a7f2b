"""Prints a program with the hints that its remarks suggest.

    acc-cc -Rpass=acccluster -c prog.c 2>&1 | paste_hints.py prog.c

Each loop's directive must be the one line before it, with a data clause for each of its arrays.
"""
import re
import sys
from pathlib import Path

REMARK = re.compile(r":(\d+):\d+: remark: '.*?: (\S+\[.*?)??\s*(in_pattern\(.*\))? \[-Rpass")


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    for line, subarray, pattern in REMARK.findall(sys.stdin.read()):
        directive = int(line) - 2
        if subarray:
            plain = re.escape(re.sub(r"\{\w+\}", "", subarray))
            lines[directive], count = re.subn(rf"\b{plain}", subarray, lines[directive])
            if count != 1:
                sys.exit(f"line {directive + 1} has no clause to take {subarray}")
        if pattern:
            lines[directive] += " " + pattern
    print("\n".join(lines))


if __name__ == "__main__":
    main()
