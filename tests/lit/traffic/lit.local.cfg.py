"""%counter builds Inputs/count_bytes.c, and %halo runs Inputs/halo.py."""
import shlex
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

if "hydra" not in config.available_features:
    lit_config.note("skipping traffic/hosts.test, because the launcher is not MPICH's")
