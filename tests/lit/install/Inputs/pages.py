"""Compares the man pages with --help and a program's variables: pages.py ROOT BUILD PROGRAM."""
import re
import subprocess
import sys
from pathlib import Path

root, build, program = map(Path, sys.argv[1:])
OPTION = r"(?<![\w-])--?[A-Za-z][\w-]*"
VARIABLE = r"\bACC(?:CLUSTER)?_[A-Z_]+"


def page(name: str) -> str:
    result = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=1000n",
                             root / "docs/man" / name], text=True, capture_output=True, check=True)
    assert not result.stderr, result.stderr
    return result.stdout


def lacking(pattern: str, source: str, text: str) -> set[str]:
    return set(re.findall(pattern, source)) - set(re.findall(pattern, text))


overview = page("acccluster.7")
# The runtime lists its variables when it is given one that it does not know.
variables = subprocess.run(["env", "ACCCLUSTER_=1", program], text=True, capture_output=True).stderr
assert "ACCCLUSTER_SPLIT" in variables, variables
faults = {"acccluster.7 lacks": lacking(VARIABLE, variables, overview),
          "the runtime lacks": lacking(VARIABLE, overview, variables)}

for command in sorted((build / "bin").iterdir()):
    text = page(f"{command.name}.1")
    usage = subprocess.check_output([command, "--help"], text=True)
    assert re.search(OPTION, usage), usage
    listed = text[text.index("\nOPTIONS"):text.index("\nEXAMPLES")]
    faults[f"{command.name}.1 lacks"] = (lacking(OPTION, usage, text)
                                         | lacking(VARIABLE, usage, text))
    faults[f"{command.name} --help lacks"] = lacking(OPTION, listed, usage + " --help")
    faults["acccluster.7 lacks"] |= lacking(r"acc-\w+", command.name, overview)

sys.exit("\n".join(f"{what} {sorted(names)}" for what, names in faults.items() if names) or None)
