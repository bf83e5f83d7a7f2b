"""Clients, kernels and servers that die or fall silent."""
import os
import signal
import subprocess
import sys
import time

import psutil  # type: ignore[import]
from harness import PATIENCE, eventually, run_cases, serving


def case_a_stray_kernel_harms_only_its_owner() -> None:
    with serving() as server:
        bystander = server.client().do("enter a 64", "launch a")
        server.client().do("enter a 64").fail("stray a", saying="signal 11 (Segmentation fault)")
        bystander.do("launch a", "check a").end()
        server.await_nobody()


def case_silence_is_noticed_on_both_sides_and_idleness_is_not_silence() -> None:
    with serving("--timeout=2") as server, serving("--timeout=2") as frozen:
        idle, stopped, deserted = (one.client().do("enter a 64", "launch a")
                                   for one in (server, server, frozen))
        stopped.process.send_signal(signal.SIGSTOP)
        frozen.process.send_signal(signal.SIGSTOP)
        deserted.fail("check a", saying="has been silent for 2 s")
        frozen.process.send_signal(signal.SIGCONT)
        eventually(lambda: not server.entry(stopped))
        assert server.status()["memory_used"] == 64 * 1024
        stopped.process.send_signal(signal.SIGCONT)
        stopped.fail("check a", saying="the client was silent for 2 s")
        idle.do("check a").end()


def case_a_dead_server_is_an_error_and_leaves_no_worker() -> None:
    with serving() as server:
        waiting, busy = (server.client().do("enter a 64", "launch a") for _ in range(2))
        job = subprocess.Popen([os.environ["MPIEXEC"], "-n", "3", sys.argv[1]], text=True,
                               env=server.environment | {"ACCCLUSTER_SPLIT": "always"},
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                               stderr=subprocess.PIPE)
        assert job.stdin and job.stdout
        print("enter a 64\nlaunch a\nloop a 1000000000", file=job.stdin, flush=True)
        assert [job.stdout.readline() for _ in range(2)] == ["ok\n"] * 2
        busy.tell("loop a 1000000000")
        time.sleep(0.1)
        workers = psutil.Process(server.process.pid).children()
        assert len(workers) == 5
        server.process.kill()
        busy.fail(saying="was lost")
        waiting.fail("check a", saying="was lost")
        _, errors = job.communicate(timeout=PATIENCE)
        assert job.returncode and "was lost" in errors, errors
        eventually(lambda: not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE
                                   for worker in workers))
        server.client().fail("enter a 64", saying="check that acc-serve is running there")
        with serving(f"--listen={server.address}") as again:
            again.client().do("enter a 64", "check a").end()


run_cases(globals())
