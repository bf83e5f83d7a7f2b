"""growth.py LIMIT COMMAND...: runs long_run.c, and fails if a process of the job gains more than
LIMIT KiB of private memory between the two times that it is ready."""
import os
import re
import subprocess
import sys
from pathlib import Path

from watch import descendants


def memory() -> dict[int, int]:
    return {process: int(re.findall(r"RssAnon:\s*(\d+)",
                                    Path(f"/proc/{process}/status").read_text())[0])
            for process in descendants(os.getpid())}


def main() -> None:
    samples = []
    with subprocess.Popen(sys.argv[2:], text=True, bufsize=1, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as job:
        assert job.stdin and job.stdout
        for _ in job.stdout:
            samples.append(memory())
            job.stdin.write("\n")
    if job.returncode:
        sys.exit(f"its status is {job.returncode}")
    before, after = samples
    growth = [after[process] - before[process] for process in before]
    print("KiB at first:", *before.values(), "growth:", *growth)
    if max(growth) > int(sys.argv[1]):
        sys.exit(f"a process grew by {max(growth)} KiB")


if __name__ == "__main__":
    main()
