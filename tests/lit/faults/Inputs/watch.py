"""watch.py [--send SIGNAL [--rank RANK]] COMMAND...: runs a job, and prints its output and then its
status, which is minus the signal if one ended it. It fails if the job hangs or leaves a process
behind. When the job prints "ready", the signal goes to the rank, or else as from a terminal."""
import argparse
import contextlib
import ctypes
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
# Far more than any ending takes, since a busy machine must not fail a test.
PATIENCE_SECONDS = 60


def descendants(parent: int) -> list[int]:
    found = []
    for path in Path(f"/proc/{parent}/task").glob("*/children"):
        for child in map(int, path.read_text().split()):
            found += [child, *descendants(child)]
    return found


def process_of(rank: int) -> int:
    marks = {f"{name}={rank}".encode() for name in ("PMI_RANK", "OMPI_COMM_WORLD_RANK")}
    return next(process for process in descendants(os.getpid())
                if marks & set(Path(f"/proc/{process}/environ").read_bytes().split(b"\0")))


def give_up(*_: object) -> None:
    left = descendants(os.getpid())
    for process in left:
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
    sys.exit(f"{len(left)} processes of the job did not end")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--send", type=lambda name: signal.Signals[name])
    parser.add_argument("--rank", type=int)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    # Orphans become our children, so none is overlooked.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A job would inherit these if they were ignored, as they are in the background.
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE_SECONDS)
    since = time.monotonic()
    job = subprocess.Popen(options.command, text=True, errors="replace", start_new_session=True,
                           stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                           stderr=subprocess.STDOUT)
    for line in job.stdout or []:
        print(line, end="", flush=True)
        if line != "ready\n":
            continue
        since = time.monotonic()
        if options.rank is None:
            os.killpg(job.pid, options.send)
        else:
            os.kill(process_of(options.rank), options.send)
    print("status", job.wait())
    try:
        while True:
            os.wait()
    except ChildProcessError:
        print(f"all ended after {time.monotonic() - since:.2f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
