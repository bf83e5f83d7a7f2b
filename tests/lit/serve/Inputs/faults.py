"""Clients, kernels and servers that die or fall silent."""
import os
import signal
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


def case_a_rank_that_waits_for_another_is_not_silent() -> None:
    with serving("--timeout=2") as server:
        job = server.job(2).do("enter a 64", "launch a", "smooth a")
        for worker in server.workers():
            job.do("launch a")
            worker.suspend()  # as if in a long kernel
            job.tell("smooth a")
            time.sleep(2.6)
            worker.resume()
            job.expect()
        job.do("check a").end()


def case_a_forked_child_does_not_keep_its_dead_parents_arrays() -> None:
    with serving("--timeout=1000") as server:
        parent = server.client().do("enter a 64", "launch a", "fork", "launch a", "check a")
        parent.process.kill()
        server.await_nobody()
        parent.kill()


def case_a_launch_that_the_driver_has_no_memory_for_gives_its_room_back() -> None:
    with serving("--memory=1000K", LD_PRELOAD=os.path.abspath("driver.so")) as server:
        client = server.client().do("enter a 64", "enter d 64", "launch a d", "enter b 400",
                                    "enter c 400")
        [worker] = server.workers()
        worker.suspend()  # so that the client does not hear of it yet
        client.do("post b c")
        worker.resume()
        eventually(lambda: server.status()["admissions"] == 2)
        late = server.client().do("enter a 1000").tell("launch a", "check a")
        eventually(lambda: server.status()["admissions"] == 3)
        late.expect(2).end()
        client.fail("check b", saying="no device memory left for 409600 bytes")


def case_no_client_queues_more_than_64_kernels_ahead_of_an_eviction() -> None:
    with serving(LD_PRELOAD=os.path.abspath("driver.so")) as server:
        server.client().do("enter a 4000", "loop a 300", "check a").end()


def case_a_dead_server_is_an_error_and_leaves_no_worker() -> None:
    with serving() as server:
        waiting, busy = (server.client().do("enter a 64", "launch a") for _ in range(2))
        job = server.job(3).do("enter a 64", "launch a").tell("loop a 1000000000").process
        busy.tell("loop a 1000000000")
        time.sleep(0.1)
        workers = server.workers()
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
