"""%counter builds Inputs/count_bytes.c, and %halo runs Inputs/halo.py.

The feature network-namespaces says that Inputs/hosts.sh works here.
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


def why_no_hosts() -> str | None:
    def attempt(*command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, text=True, stdin=subprocess.DEVNULL, capture_output=True)

    if "HYDRA" not in attempt("sh", "-c", f"{config.environment['MPIEXEC']} --version").stdout:
        return "the launcher is not MPICH's"
    hosts = attempt("bash", inputs / "hosts.sh")
    if hosts.returncode:
        return f"network namespaces cannot be made: {hosts.stderr.strip()}"
    return None


if why := why_no_hosts():
    lit_config.note(f"skipping traffic/hosts.test, because {why}")
else:
    config.available_features.add("network-namespaces")
