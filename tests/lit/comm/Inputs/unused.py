"""Each kind of pattern needs other helpers, and none may be left unused, with main or without."""
import subprocess
import sys
from pathlib import Path

PATTERNS: list[list[str]] = [
    [], ["+1 shift"], ["broadcast"], ["all to all"], ["sum"], ["1-2: sum", "broadcast"]]
TARGETS = ["--mode=blocking", "--mode=nonblocking", "--synchronous", "--target=pvm"]

paths = []
for number, commands in enumerate(PATTERNS):
    for target in TARGETS:
        paths.append(Path(f"{number}{target}.c"))
        paths[-1].write_bytes(subprocess.check_output(
            ["acc-comm", "emit", "-n3", target, *(f"-c{command}" for command in commands)]))
for macro in "-DNO_MAIN", "-UNO_MAIN":
    subprocess.check_call([sys.argv[1], "-S", "-std=c99", "-Wall", "-Wextra", "-Wpedantic",
                           "-Werror", macro, *paths])
