"""Clients that compete for the device's memory, and for the host's."""
import re
import signal

from harness import Puppet, Server, eventually, run_cases, serving

KIB = 1024


def residents(server: Server, puppet: Puppet) -> list[bool]:
    return [variable["resident"] for variable in server.entry(puppet)["variables"]]


def case_nothing_is_allocated_until_a_launch_and_nothing_again_for_its_repeats() -> None:
    with serving("--memory=1000K") as server:
        client = server.client().do("enter a 400", "enter b 100", "check a")
        assert server.status()["memory_used"] == 0
        client.do("launch a")
        assert residents(server, client) == [True, False]
        client.do("loop a 100", "check a")
        status = server.status()
        assert (status["memory_used"], status["admissions"]) == (400 * KIB, 1), status
        assert re.search(r"\]@\S+ +- +values\[0:51200\] +400.0 KiB +yes +-\n", server.table())
        client.do("exit a", "exit b")
        assert server.status()["host_memory_used"] == 0
        client.end()


def case_two_that_hold_40_percent_and_need_40_more_both_finish() -> None:
    with serving("--memory=1000K") as server:
        clients = [server.client().do("enter a 400", "enter b 400", "launch a") for _ in range(2)]
        assert server.status()["memory_used"] == 800 * KIB
        for client in clients:
            client.tell(*["launch a b"] * 200, "check a", "check b")
        for client in clients:
            client.expect(202).end()
        assert server.status()["evicted_bytes"] > 0


def case_a_launch_waits_in_the_queue_and_one_that_fits_passes_it() -> None:
    with serving("--memory=1000K") as server:
        holder = server.client().do("enter a 600", "launch a")
        [worker] = server.workers()
        worker.send_signal(signal.SIGSTOP)  # as if in a long kernel
        large = server.client().do("enter a 600").tell("launch a")
        eventually(lambda: server.entry(large)["place"] == 1)
        assert re.search(r"600.0 KiB +no +1, for device memory\n", server.table())
        server.client().do("enter a 100", "launch a", "check a").end()
        worker.send_signal(signal.SIGCONT)
        large.expect().do("check a").end()
        assert residents(server, holder) == [False]
        holder.do("check a", "launch a", "check a").end()


def case_a_long_kernel_holds_up_no_launch_that_can_do_without_its_memory() -> None:
    with serving("--memory=1000K") as server:
        busy = server.client().do("enter a 200", "launch a")
        [worker] = server.workers()
        worker.send_signal(signal.SIGSTOP)
        idle = server.client().do("enter a 500", "launch a")
        late = server.client().do("enter a 400").tell("launch a")
        eventually(lambda: residents(server, late) == [True])
        worker.send_signal(signal.SIGCONT)
        for client in late.expect(), idle, busy:
            client.do("launch a", "check a").end()


def case_print_buffers_and_private_copies_shrink_to_leave_the_arrays_room() -> None:
    with serving("--memory=1000K") as server:
        server.client().do("enter a 920", "enter b 992", "count a", "count b").tell(
            "print a").expect(2).end()
        server.client(ACCCLUSTER_PRINT_BUFFER="1M").do("enter a 8").fail(
            "print a", saying="1048576 for the print buffer (ACCCLUSTER_PRINT_BUFFER)")


def case_present_data_may_exceed_the_device_but_a_working_set_may_not() -> None:
    with serving("--memory=1000K") as server:
        client = server.client().do("enter a 600", "enter b 500", "launch a", "launch b",
                                    "launch a", "check a", "check b")
        client.fail("launch a b", saying="shares 1024000: 614400 for 'values[0:76800]', 512000 for "
                    "'values[0:64000]'; use more ranks")
        server.await_nobody()


def case_an_unsafe_allocation_waits_for_the_banker() -> None:
    with serving("--memory=1000K", "--host-memory=1000K", "--job-memory=800K") as server:
        first = server.client().do("enter a 400", "launch a")
        second = server.client().tell("enter a 400", "enter b 400", "launch a b", "check b")
        eventually(lambda: (server.entry(second) or {}).get("waits_for") == "host memory")
        first.do("enter b 400", "launch a b", "check a")
        first.fail("enter c 8", "check c", saying="a job may keep 819200 bytes present")
        second.expect(4).end()


def case_new_buffers_are_zero() -> None:
    with serving("--memory=1000K") as server:
        client = server.client()
        for _ in range(3):
            client.do("enter a 64", "launch a", "exit a", "create a 64", "launch a", "zeros a",
                      "exit a")
        client.end()


run_cases(globals())
