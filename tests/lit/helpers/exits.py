"""Asserts a command's exit status, and passes its stdout and stderr on to stdout.

    // RUN: %exits 7 %mpiexec -n 3 %t | FileCheck %s
    // RUN: %exits error env ACCCLUSTER_SPLIT=sometimes %t | FileCheck %s

`error` means a clean failure: a non-zero status, no crash, and exactly one line with "error:".
"""
import subprocess
import sys

# What MPICH's launcher prints when a rank dies instead of ending the job.
CRASH_BANNER = "BAD TERMINATION"


def objection(wanted: str, status: int, output: str) -> str | None:
    if status < 0 or CRASH_BANNER in output:
        return "it crashed"
    if wanted != "error":
        return None if status == int(wanted) else f"its status is {status}, not {wanted}"
    if status == 0:
        return "it succeeded"
    messages = sum("error:" in line for line in output.splitlines())
    return None if messages == 1 else f"it printed {messages} errors, not one"


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    result = subprocess.run(sys.argv[2:], text=True, errors="replace", stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(result.stdout, end="")
    if why := objection(sys.argv[1], result.returncode, result.stdout):
        sys.exit(f"{result.stdout}{' '.join(sys.argv[2:])}: {why}")


if __name__ == "__main__":
    main()
