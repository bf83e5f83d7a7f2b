"""The feature private-pvm says that Inputs/pvm.sh works here."""
import subprocess
from pathlib import Path
from typing import Any

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

trial = subprocess.run(["bash", Path(__file__).resolve().parent / "Inputs/pvm.sh"], text=True,
                       stdin=subprocess.DEVNULL, capture_output=True)
if trial.returncode:
    lit_config.note("skipping comm/pvm.test, because an ordinary user cannot be given a network "
                    f"namespace: {trial.stderr.strip()}")
else:
    config.available_features.add("private-pvm")
