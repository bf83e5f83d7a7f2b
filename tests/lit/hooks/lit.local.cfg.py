"""%trace FLAGS builds the test with instrumentation and Inputs/trace.c, and runs it."""
from typing import Any

config: Any = globals()["config"]
config.substitutions.insert(0, ("%trace", "bash %S/Inputs/trace.sh %plugin %root/include %s %t"))
