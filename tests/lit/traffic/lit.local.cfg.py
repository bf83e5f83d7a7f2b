"""%counter builds Inputs/count_bytes.c, and %halo runs Inputs/halo.py.

The feature hydra says that the launcher is MPICH's.
"""
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

inputs = Path(__file__).resolve().parent / "Inputs"
mpicc = config.environment["MPICC"]
config.substitutions += [
    ("%counter", shlex.join([mpicc, "-std=c11", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC",
                             str(inputs / "count_bytes.c")])),
    ("%halo", shlex.join([sys.executable, str(inputs / "halo.py")])),
]

launcher = subprocess.run(f"{config.environment['MPIEXEC']} --version", shell=True, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True)
if "HYDRA" in launcher.stdout:
    config.available_features.add("hydra")
else:
    lit_config.note("skipping traffic/hosts.test, because the launcher is not MPICH's")
