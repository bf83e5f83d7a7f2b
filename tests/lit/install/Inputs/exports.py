"""Compares what the libraries export with what the headers declare: exports.py ROOT BUILD."""
import os
import re
import subprocess
import sys
from pathlib import Path

root, build = map(Path, sys.argv[1:])
ABI_CHECK = "acccluster_object_needs_runtime_with_ABI_version_1"


def functions(text: str, prefix: str) -> set[str]:
    return set(re.findall(rf"\b({prefix}\w+)\s*\(", re.sub(r"(?s)/\*.*?\*/", "", text)))


def declared(pattern: str, prefix: str) -> set[str]:
    return functions("".join(path.read_text() for path in root.glob(f"include/{pattern}")), prefix)


def check(library: str, wanted: set[str], allowed: set[str]) -> bool:
    table = subprocess.check_output(["nm", "-D", "--defined-only", build / "lib" / library],
                                    text=True)
    names = {line.split()[-1] for line in table.splitlines()}
    for name in sorted(wanted - names):
        print(f"{library} does not export {name}")
    for name in sorted(names - wanted - allowed):
        print(f"{library} exports {name}, which is not public")
    return wanted <= names <= wanted | allowed


mpi = subprocess.check_output([os.environ["MPICC"], "-E", "-include", "mpi.h", "-xc", os.devnull],
                              text=True)
# The runtimes stand between the program and those of these calls that they follow.
followed = functions(mpi, "MPI_") | {"_exit", "_Exit"}
api = declared("openacc.h", "acc_") | {ABI_CHECK, "MPI_Init"}
sys.exit(not all([
    check("libacccluster.so", api | declared("acccluster/abi.h", "acccluster_"), followed),
    check("libacccluster-instrument.so", api | declared("acccluster/*.h", "acccluster_"), followed),
    check("acccluster.so", set(), set()),
    check("acccluster-passes.so", {"llvmGetPassPluginInfo"}, set()),
]))
