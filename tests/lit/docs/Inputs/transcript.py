"""Runs the commands in a page's console blocks, and checks the output that the page shows.

Each line shown must begin a line of the output, in order. "..." stands for any lines.
"""
import re
import subprocess
import sys
from pathlib import Path

blocks = re.findall(r"^```console\n(.*?)^```", Path(sys.argv[1]).read_text(), re.M | re.S)
steps = re.split(r"^\$ ", "".join(blocks), flags=re.M)[1:]
assert steps
for step in steps:
    command, *shown = step.splitlines()
    # Apart, as a launcher may interleave the two in any way.
    run = subprocess.run(command, shell=True, text=True, capture_output=True,
                         stdin=subprocess.DEVNULL)
    output = run.stdout + run.stderr
    assert not run.returncode, f"{command} failed:\n{output}"
    lines = iter(output.splitlines())
    for expected in shown:
        assert expected == "..." or any(line.startswith(expected) for line in lines), \
            f"{command} did not print {expected!r}:\n{output}"
