"""Keys, quotas and limits, and clients that break the protocol."""
import json
import os
import socket
import stat
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import PATIENCE, Puppet, Server, eventually, run_cases, serving

HELLO, WELCOME, REFUSAL, PING, DATA = range(1, 6)
READ = 8


def frame(kind: int, body: bytes) -> bytes:
    return struct.pack("<II", kind, len(body)) + body


def hello(version: int = 1) -> bytes:
    return frame(HELLO, struct.pack("<qqQ128s", version, 0, 0, b"raw\x1b[2J"))


def request(*words: int) -> bytes:
    return frame(DATA, struct.pack(f"<{len(words) + 2}q", len(words), 1, *words))


def connect(server: Server) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE)
    connection.connect(server.address.removeprefix("unix:"))
    return connection


def refusal(connection: socket.socket) -> str:
    with connection, connection.makefile("rb") as stream:
        while True:
            kind, length = struct.unpack("<II", stream.read(8))
            body = stream.read(length)
            if kind == REFUSAL:
                return body.decode()
            assert kind in (WELCOME, PING), kind


def keygen(path: str, *options: str) -> str:
    subprocess.run(["acc-serve", "keygen", *options, path], check=True)
    assert stat.S_IMODE(os.stat(path).st_mode) == 0o600
    return Path(path).read_text()


def error_of(*words: str) -> str:
    result = subprocess.run(["acc-serve", *words], text=True, capture_output=True, timeout=PATIENCE)
    assert result.returncode == 1 and result.stderr.count("\n") == 1, result
    return result.stderr


def case_those_who_break_the_protocol_are_told_why_and_dropped() -> None:
    with serving("--connections=2") as server:
        assert stat.S_IMODE(os.stat(server.address.removeprefix("unix:")).st_mode) == 0o600
        idle = connect(server)
        owner = server.client().do("enter a 8", "launch a")
        for sent, reason in [
            (hello(2), "version 2 of the protocol"),
            (hello()[:50], "cut short"),
            (b"GET / HTTP/1.1\r\n\r\n", "wrong kind"),
            (hello() + struct.pack("<II", DATA, 1 << 31), "over 262144 bytes"),
            (hello() + hello(), "wrong kind"),
            (hello() + request(READ), "impossible length"),
            (hello() + request(READ, 0, 8, 0, 1, 0, 8), "not its own"),
        ]:
            connection = connect(server)
            connection.sendall(sent)
            if reason == "cut short":
                connection.shutdown(socket.SHUT_WR)
            assert reason in (said := refusal(connection)), said
        second = server.client().do("enter a 8")
        server.client().fail("enter a 8", saying="limit of 2 connections")
        second.do("launch a", "check a")
        with connect(server) as successor:
            successor.sendall(hello())
            time.sleep(0.05)
            second.kill()
            assert successor.recv(4) == struct.pack("<I", WELCOME)
        assert "no hello in 5 s" in refusal(idle)
        assert "raw?[2J" in server.log.read_text()
        owner.do("launch a", "check a").end()


def case_tcp_takes_only_its_keys_and_keeps_their_quotas() -> None:
    plain = keygen("plain.key", "--name=plain")
    small = keygen("small.key", "--name=small", "--memory=100K", "--connections=2")
    keygen("unknown.key")
    keygen("wrong.key", "--name=plain")
    as_saved = json.dumps(json.loads(small), indent=2).replace("\n", "\r\n")
    Path("keys").write_text(f"\ufeff{plain}\ufeff{as_saved}", encoding="utf-8")
    with serving("--listen=tcp:127.0.0.1:0", "--keys=keys") as server:
        server.client().fail("enter a 8", saying="TCP needs a key")
        for name in "unknown.key", "wrong.key":
            server.client(ACCCLUSTER_KEY_FILE=name).fail("enter a 8", saying="refused the key")
        eventually(lambda: "a connection from 127.0.0.1: it has no key" in server.log.read_text())
        server.environment["ACCCLUSTER_KEY_FILE"] = "plain.key"
        server.client(ACC_DEVICE_TYPE="radeon").fail("enter a 8", saying="not of the type")
        server.client().do("enter a 20000", "launch a", "check a").end()
        first, second = (server.client(ACCCLUSTER_KEY_FILE="small.key").do("enter a 40", "check a")
                         for _ in range(2))
        assert server.entry(first)["key"] == "small"
        server.client(ACCCLUSTER_KEY_FILE="small.key").fail("enter a 8",
                                                            saying="quota of 2 connections")
        second.fail("enter b 40", "check b", saying="may keep 102400 bytes present together")
        first.do("launch a", "check a").end()


def case_bad_options_and_files_are_named_and_nothing_is_overwritten() -> None:
    key = keygen("kept.key")
    Path("newer.key").write_text(key.replace('"version": 1', '"version": 2'))
    Path("cut.key").write_text(key + key[:40])
    for quota in "memory", "connections":
        Path(f"{quota}.key").write_text(json.dumps(json.loads(key) | {quota: 0}))
    tcp = "--listen=tcp:127.0.0.1:0"
    for words, reason in [
        (["keygen", "kept.key"], "exists already"),
        (["--listen=unix:kept.key"], "not a socket"),
        (["--listen=somewhere"], "is not unix:PATH"),
        (["--memory=lots"], "--memory takes a size"),
        (["--listen=unix:socket", "--memory=1000T"], "the device has only"),
        (["status", "--memory=1M"], "not an option for status"),
        (["status", "unix:nothing"], "check that acc-serve is running"),
        ([tcp], "TCP needs --keys"),
        ([tcp, "--keys=absent.key"], "cannot be read"),
        ([tcp, "--keys=newer.key"], "needs a newer acccluster"),
        ([tcp, "--keys=memory.key"], "memory is a size"),
        ([tcp, "--keys=connections.key"], "must be positive"),
        ([tcp, "-quiet"], "-quiet is not an option"),
        ([tcp, "--keys=cut.key"], "cut.key:2: "),
    ]:
        assert reason in (said := error_of(*words)), said
    assert Path("kept.key").read_text() == key and not Path("socket").exists()
    with serving() as server:
        assert "in use" in error_of(f"--listen={server.address}")
        server.await_nobody()


def case_both_sides_may_start_at_once_and_with_their_standard_streams_closed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = dict(os.environ, XDG_RUNTIME_DIR=folder, ACCCLUSTER_SERVER="unix:")
        server = subprocess.Popen(["sh", "-c", "exec acc-serve <&- >&- 2>&-"], env=environment)
        try:
            Puppet(environment).do("enter a 8", "launch a", "check a").end()
            assert {os.readlink(f"/proc/{server.pid}/fd/{n}") for n in range(3)} == {"/dev/null"}
            subprocess.run(["sh", "-c", '"$0" >&-', sys.argv[1]], env=environment, text=True,
                           input="enter a 8\nlaunch a\ncheck a\n", check=True, timeout=PATIENCE)
        finally:
            server.terminate()
            server.wait()
        assert not os.listdir(folder)


run_cases(globals())
