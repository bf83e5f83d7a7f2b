"""%query checks a recording and prints rows: see Inputs/query.py."""
import shlex
import sys
from pathlib import Path
from typing import Any

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

config.substitutions += [
    ("%query", shlex.join([sys.executable, str(Path(__file__).parent / "Inputs/query.py")])),
]
