"""
%watch     runs a job that must end and leave no process: see Inputs/watch.py
%growth    asserts that a job's memory does not grow: see Inputs/growth.py
%disks     runs a command with a full and a read-only disk: see Inputs/disks.sh
%as_saved  compares the advice on sources with that on oddly saved copies: see Inputs/as_saved.py
%{verify}  FileCheck, which refuses any error that it does not expect

`--param large=1` runs a million launches, and the transfers of over 2 GiB, which need 16 GiB.
"""
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

inputs = Path(__file__).parent / "Inputs"
is_large = bool(lit_config.params.get("large"))
if is_large:
    config.available_features.add("large")
    lit_config.maxIndividualTestTime = 3600

disks = ["bash", str(inputs / "disks.sh")]
trial = subprocess.run(disks, text=True, stdin=subprocess.DEVNULL, capture_output=True)
if trial.returncode:
    lit_config.note("skipping the tests with full disks, because a tmpfs cannot be mounted: "
                    + trial.stderr.strip())
else:
    config.available_features.add("small-disks")

config.environment["ACCCLUSTER_SPLIT"] = "always"
config.substitutions += [
    ("%watch", shlex.join([sys.executable, str(inputs / "watch.py")])),
    ("%growth", shlex.join([sys.executable, str(inputs / "growth.py")])),
    ("%as_saved", shlex.join([sys.executable, str(inputs / "as_saved.py")])),
    ("%disks", shlex.join(disks)),
    ("%{verify}", "FileCheck --implicit-check-not=error: --implicit-check-not=wrong"),
    ("%{launches-alone}", "1000000" if is_large else "30000"),
    ("%{launches-on-two}", "1000000" if is_large else "4000"),
]
