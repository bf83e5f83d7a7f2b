"""A server, and clients of it that have no OpenCL driver."""
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil  # type: ignore[import]

PATIENCE = 60  # seconds, for what should take a fraction of one


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)


class Puppet:
    """A run of puppet.c, whose path is the script's first argument."""

    def __init__(self, environment: dict[str, str], *launcher: str) -> None:
        self.process = subprocess.Popen([*launcher, sys.argv[1]], env=environment, text=True,
                                        bufsize=1, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE)

    def tell(self, *lines: str) -> "Puppet":
        assert self.process.stdin
        self.process.stdin.write("".join(line + "\n" for line in lines))
        return self

    def expect(self, count: int = 1) -> "Puppet":
        assert self.process.stdout and self.process.stderr
        for _ in range(count):
            answer = self.process.stdout.readline()
            assert answer == "ok\n", answer or self.process.stderr.read()
        return self

    def do(self, *lines: str) -> "Puppet":
        return self.tell(*lines).expect(len(lines))

    def end(self) -> None:
        _, errors = self.process.communicate(timeout=PATIENCE)
        assert (self.process.returncode, errors) == (0, ""), errors

    def fail(self, *lines: str, saying: str) -> None:
        _, errors = self.process.communicate("".join(line + "\n" for line in lines), PATIENCE)
        assert self.process.returncode == 1 and errors.count("\n") == 1, errors
        assert saying in errors, errors

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]", log: Path) -> None:
        self.process, self.log = process, log
        eventually(lambda: "\n" in log.read_text())
        assert log.read_text().startswith("acc-serve: sharing"), log.read_text()
        self.address = log.read_text().split("\n")[0].split(" on ")[-1]
        self.environment = dict(os.environ, ACCCLUSTER_SERVER=self.address,
                                OCL_ICD_VENDORS="/nonexistent", OCL_ICD_FILENAMES="")

    def client(self, **variables: str) -> Puppet:
        return Puppet(self.environment | variables)

    def job(self, ranks: int) -> Puppet:
        return Puppet(self.environment | {"ACCCLUSTER_SPLIT": "always"},
                      os.environ["MPIEXEC"], "-n", str(ranks))

    def workers(self) -> list[Any]:
        return list(psutil.Process(self.process.pid).children())

    def table(self, *options: str) -> str:
        return subprocess.check_output(["acc-serve", "status", *options], env=self.environment,
                                       text=True)

    def status(self) -> Any:
        return json.loads(self.table("--format", "json"))

    def entry(self, puppet: Puppet) -> Any:
        return next((client for client in self.status()["clients"]
                     if f"[{puppet.process.pid}]" in client["name"]), None)

    def await_nobody(self) -> None:
        eventually(lambda: not self.status()["clients"])
        status = self.status()
        assert (status["memory_used"], status["host_memory_used"]) == (0, 0), status


@contextmanager
def serving(*options: str, **variables: str) -> Iterator[Server]:
    """On a Unix socket, unless the options say otherwise. A build directory's path is too long."""
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w") as log:
        process = subprocess.Popen(["acc-serve", f"--listen=unix:{folder}/socket", *options],
                                   stderr=log, env=os.environ | variables)
        try:
            yield Server(process, Path(log.name))
        finally:
            process.terminate()
            process.wait()


def run_cases(names: dict[str, Any]) -> None:
    for name, case in names.items():
        if name.startswith("case_"):
            print(name, flush=True)
            case()
