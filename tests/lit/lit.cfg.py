"""Run with `scripts/test lit`, or `lit --param build=DIR tests/lit/PATH`.

%plugin    acccluster.so
%stage     runs one stage of the plugin on a C file: see helpers/stage.sh
%mpiexec   the MPI launcher
%mpicc     its library's compiler
%python    runs a script
%hosts     runs a command with two hosts: see helpers/hosts.sh; needs the feature network-namespaces
%build     the build directory
%root      the repository's root
%same      compares a program with its serial build: see helpers/same.py
%stats     asserts on a statistics file: see helpers/stats.py
%exits     asserts a command's exit status: see helpers/exits.py
%paste_hints  adds the hints that remarks suggest to a program: see helpers/paste_hints.py
%random_kernels  prints a program of random kernels: see helpers/random_kernels.py
%random_messages  likewise, of regions that call MPI: see helpers/random_messages.py
%same_mpi  compares an MPI program with its plain build: see helpers/same_mpi.py
%fixed     applies acc-advise --fix to a program and checks the result: see helpers/fixed.py

LLVM's tools and acc-cc are on the PATH. The feature hydra says that the launcher is MPICH's.
A build with ACCCLUSTER_SANITIZE has the feature sanitizers: see helpers/sanitized.py.
"""
import importlib
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import]

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

here = Path(__file__).resolve().parent
root = here.parent.parent
build = Path(lit_config.params.get("build", root / "build")).resolve()
if not (build / "bin/acc-cc").exists():
    lit_config.fatal(f"{build} has no bin/acc-cc; build it, or pass --param build=DIR")

config.name = "acccluster"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".ll", ".test"]
config.excludes = ["Inputs", "helpers"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests/lit")
# A deadlock between ranks must fail its test, not hang the suite.
lit_config.maxIndividualTestTime = 300

llvm = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
# Debian's plain mpiexec is Open MPI's where both are installed, so the build says which to use.
settings = dict(line.split("=", 1) for line in (build / "CMakeCache.txt").read_text().splitlines()
                if line.startswith(("MPI", "ACCCLUSTER")))
settings = {name.split(":")[0]: value for name, value in settings.items()}
mpiexec = lit_config.params.get("mpiexec") or settings["MPIEXEC_EXECUTABLE"]
mpicc = lit_config.params.get("mpicc") or settings["MPI_C_COMPILER"]

# PoCL reports no device if it cannot make its cache, so that must exist.
cache = build / "cache"
(cache / "pocl").mkdir(parents=True, exist_ok=True)
config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), llvm, os.environ["PATH"]]),
    POCL_CACHE_DIR=str(cache / "pocl"),
    XDG_CACHE_HOME=str(cache),
    MPICC=mpicc,
    MPIEXEC=mpiexec,
    # Open MPI's launcher refuses root and more ranks than cores, binds each rank to a core, and
    # adds a banner to a failure.
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_hwloc_base_binding_policy="none",
    OMPI_MCA_orte_execute_quiet="1",
    # Its hwloc asks OpenCL devices for vendors' extensions, which Oclgrind reports as errors.
    HWLOC_COMPONENTS="-opencl",
    PYTHONDONTWRITEBYTECODE="1",
)
for name in ("ACC_DEVICE_TYPE", "ACC_DEVICE_NUM", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "fixed"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

if "HYDRA" in subprocess.getoutput(f"{mpiexec} --version </dev/null"):
    config.available_features.add("hydra")

# The sanitizers' library must come first in a program, to replace the allocator.
if sanitizer := settings.get("ACCCLUSTER_SANITIZER_LIBRARY"):
    sys.path.append(str(here / "helpers"))
    sys.dont_write_bytecode = True
    config.test_format = importlib.import_module("sanitized").SanitizedTest(build)
    config.available_features.add("sanitizers")
    lit_config.maxIndividualTestTime *= 3
    config.environment["CCC_OVERRIDE_OPTIONS"] = (
        "# ^--end-no-unused-arguments "
        f"^-Wl,--push-state,--no-as-needed,{sanitizer},--pop-state,-rpath,{Path(sanitizer).parent} "
        "^--start-no-unused-arguments")

hosts = ["bash", str(here / "helpers/hosts.sh")]
trial = subprocess.run(hosts, text=True, stdin=subprocess.DEVNULL, capture_output=True)
if trial.returncode:
    lit_config.note("skipping the tests with two hosts, because network namespaces cannot be made: "
                    + trial.stderr.strip())
else:
    config.available_features.add("network-namespaces")

# These come before lit's own, so %same is not read as %s, nor %plugin as %p.
config.substitutions += [
    ("%plugin", shlex.quote(str(build / "lib/acccluster.so"))),
    ("%stage", shlex.join(["bash", str(here / "helpers/stage.sh"), str(build)])),
    ("%mpiexec", mpiexec),
    ("%mpicc", mpicc),
    ("%python", shlex.quote(sys.executable)),
    ("%hosts", shlex.join(hosts)),
    ("%build", shlex.quote(str(build))),
    ("%root", shlex.quote(str(root))),
]
for name in ("same_mpi", "same", "stats", "exits", "paste_hints", "random_kernels",
             "random_messages", "fixed"):
    helper = shlex.join([sys.executable, str(here / "helpers" / f"{name}.py")])
    config.substitutions.append((f"%{name}", helper))
