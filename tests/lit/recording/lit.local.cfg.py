"""%query checks a recording and prints rows: see Inputs/query.py. %mpicc is MPI's compiler."""
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

config.substitutions += [
    ("%query", shlex.join([sys.executable, str(Path(__file__).parent / "Inputs/query.py")])),
    ("%mpicc", lit_config.params.get("mpicc") or shutil.which("mpicc.mpich") or "mpicc"),
]
