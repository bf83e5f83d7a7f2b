"""Uses the editor as a person would, and compares what it shows with the command line's output."""
import json
import subprocess
from contextlib import closing
from pathlib import Path

from browser import CTRL, SHIFT, Browser, Point, editor

SENDERS, RECEIVERS = 0, 1
MARKUP = "<img src=x onerror=alert(1)>"


def circle(side: int, rank: int, across: float = 0.5) -> Point:
    return page.place(f'.rank[data-side="{side}"][data-rank="{rank}"] circle', across)


def select(first: tuple[int, int], last: tuple[int, int], modifiers: int = 0) -> None:
    page.drag(circle(*first, across=-0.6), circle(*last, across=1.1), modifiers)


def expect(*messages: str) -> None:
    shown = [text.replace(" → ", ">") for text in page.every("#messages b")]
    assert shown == list(messages), (shown, page.text("#status"))


def expect_error(words: str) -> None:
    assert words in page.text("#status.error"), page.text("#status")


def acc_comm(*words: str) -> str:
    return subprocess.check_output(["acc-comm", *words], text=True)


def exports_what_is_saved() -> bool:
    exported = json.loads(page.download("#export-pattern"))
    return bool(exported == json.loads(Path("drawn.json").read_text()))


def draws_and_unlinks() -> None:
    page.drag(circle(SENDERS, 0), circle(RECEIVERS, 3))
    page.drag(circle(RECEIVERS, 1), circle(SENDERS, 2))
    page.drag(circle(SENDERS, 0), circle(RECEIVERS, 5), SHIFT)
    expect("0>3,5", "2>1")
    assert len(page.every(".arrow")) == len(page.every(".bar")) == 3
    page.drag(circle(SENDERS, 4), circle(RECEIVERS, 4))
    expect_error("rank 4 is the sender")

    page.click('.arrow[data-to="5"]')
    page.press("Delete")
    expect("0>3", "2>1")
    page.click('.rank[data-side="0"][data-rank="2"]')
    page.click("#unlink")
    expect("0>3")
    page.press("z", CTRL)
    page.click("#undo")
    expect("0>3,5", "2>1")
    page.press("Z", CTRL | SHIFT)
    page.click("#redo")
    expect("0>3")
    page.press("a", CTRL)
    page.press("Delete")
    expect()


def connects_selections() -> None:
    for key, wanted in {"s": ["0>7", "1>5", "2>6"], "b": ["0>5-7", "1>5-7", "2>5-7"]}.items():
        select((SENDERS, 0), (SENDERS, 2))
        select((RECEIVERS, 5), (RECEIVERS, 7), SHIFT)
        page.press("e")
        assert page.text("#among") == "Connect 0-2 -> 5-7"
        page.type("#stride", "2")
        page.photograph("menu")
        page.press(key)
        expect(*wanted)
        page.click("#undo")
    for key, wanted in {"r": ["1 → 2", "2 → 1"], "m": ["2 → 1"]}.items():
        select((RECEIVERS, 1), (RECEIVERS, 2))
        page.click("#expand")
        page.click(f"#menu-{key}")
        assert sorted(page.every("#messages b")) == wanted
        page.click("#undo")
    page.press("e")
    page.press("Escape")
    assert not page.every("dialog[open]")

    page.enter("#ranks", "12")
    page.press("z", CTRL)
    assert len(page.every(".rank")) == 2 * 8
    page.enter("#ranks", "10")
    select((SENDERS, 0), (SENDERS, 5))
    page.press("e")
    page.press("b")
    assert page.text("#summary") == "3 steps, lower bound 3"
    select((SENDERS, 6), (RECEIVERS, 9))
    page.press("e")
    page.press("a")
    expect("0>1-5", *(f"{a}>{b}" for a in range(6, 10) for b in range(6, 10) if a != b))
    assert page.text("#summary") == "3 steps, lower bound 3"


def sets_sizes_and_buffers() -> None:
    page.click("#messages .row")
    page.enter("#bytes", "8000")
    page.enter("#send_buffer", "field")
    page.enter("#receive_buffer", "*/ copy")
    expect_error("messages[0].receive_buffer: expected a name")
    assert page.every("#receive_buffer", "value") == ["*/ copy"]
    page.enter("#receive_buffer", "copy")
    assert page.text("#messages .row") == "#00 → 1-5field → copy8,000 bytes"
    assert "BUFFER_field" in page.text("#code")
    page.enter("#latency", "2600")
    assert page.text("#times").startswith("30 µs in steps"), page.text("#times")
    page.press("Escape")
    assert page.text("#selected") == ""
    page.photograph("columns")

    page.enter("#bytes", "-1")
    assert page.text("#status.error").startswith("bytes: expected a whole number")
    page.enter("#bytes", "64")
    page.enter("#send_buffer", "edge")
    page.enter("#command", "all EXCEPT 1-8: +1 shift")
    assert page.every("#messages .row")[-1] == "#149 → 0edge → incoming64 bytes"


def loses_nothing_to_mistakes() -> None:
    before = page.every("#messages .row")
    page.enter("#command", "2-4,10: broadcast")
    expect_error("column 5: rank 10 is out of range")
    assert page.every("#command", "value") == ["2-4,10: broadcast"]
    assert page.every("#command", "selectionStart") == [4]
    page.enter("#ranks", "7")
    expect_error("messages[1].to[0]: rank 7 is out of range")
    page.enter("#ranks", "70000")
    expect_error("the limit of 65536")
    Path(MARKUP).write_text('{"version": 1,\n "ranks": }')
    page.upload("#open", MARKUP)
    expect_error(f"{MARKUP}: line 2, column 11")
    page.photograph("error")
    page.click("#ranks")
    page.press("Escape")
    assert page.every("#ranks", "value") == ["10"]
    assert page.every("#messages .row") == before


def saves_and_exports() -> None:
    assert page.text("#path") == "drawn.json (not saved)"
    page.press("s", CTRL)
    assert page.text("#path") == "drawn.json"
    assert exports_what_is_saved()
    assert page.download("#export-schedule") == acc_comm("schedule", "--format=json", "drawn.json")
    assert page.text("#code") == acc_comm("emit", "drawn.json")
    for switch in "#nonblocking", "#synchronous", "#in_steps":
        page.click(switch)
    assert page.download("#export-code") == acc_comm("emit", "drawn.json", "--mode=nonblocking",
                                                     "--synchronous", "--no-collectives")
    page.every("#target", "focus()")
    page.press("p")
    assert page.text("#code") == acc_comm("emit", "drawn.json", "--target=pvm")


def drags_to_ranks_out_of_sight() -> None:
    for source, target, edge, is_there in (
            (2, 62, 1.2, "stage.scrollHeight - stage.scrollTop - stage.clientHeight < 1"),
            (61, 1, -0.2, "stage.scrollTop === 0")):
        page.mouse("Pressed", circle(SENDERS, source))
        page.mouse("Moved", page.place("#stage", 0.5, edge))
        page.wait_until(is_there)
        page.mouse("Released", circle(RECEIVERS, target))
        page.wait_until("messages.childElementCount === 65")
        assert page.every("#messages b")[-1] == f"{source} → {target}"
        page.click("#undo")


def shows_a_matrix() -> None:
    acc_comm("pattern", "-n", "64", "-c", "+1 shift", "-o", "wide.json")
    page.upload("#open", "wide.json")
    assert len(page.every(".rank")) == 128 and page.every("#matrix", "hidden") == [True]
    page.photograph("tall")
    drags_to_ranks_out_of_sight()
    page.enter("#ranks", "65")
    assert page.every("#matrix", "hidden") == [False]

    def cell(sender: int, receiver: int) -> Point:
        (left, top), (right, _) = page.place("#matrix", 0, 0), page.place("#matrix", 1, 0)
        pitch = (right - left - 56) / 65
        return left + 40 + (receiver + 0.5) * pitch, top + 40 + (sender + 0.5) * pitch

    page.drag(cell(10, 40), cell(13, 49))
    assert page.text("#selected") == "10-13 -> 40-49"
    page.press("e")
    page.press("a")
    page.drag(cell(64, 5), cell(64, 5), clicks=2)
    assert page.every("#messages b")[-2:] == ["13 → 49", "64 → 5"], page.every("#messages b")
    assert page.text("#summary") == "11 steps, lower bound 11" and len(page.every(".bar")) == 11
    page.drag(cell(10, 40), cell(11, 49))
    page.photograph("matrix")
    page.press("Delete")
    assert len(page.every("#messages b")) == 64 + 20 + 1


def opens_a_trace() -> None:
    halo = [{"from": a, "to": [b], "bytes": 960, "array": MARKUP} for a, b in ((0, 1), (1, 0))]
    row = [{"from": 2, "to": [0, 1, 3], "bytes": 4096, "array": "grid"}]
    Path("run.json").write_text(json.dumps({"traceEvents": [{
        "name": "acccluster_exchanges", "args": {"version": 1, "ranks": 4, "exchanges": [
            {"file": MARKUP, "line": 31, "kind": "fetch", "manner": "at once", "runs": 100,
             "messages": halo},
            {"file": "heat.c", "line": 40, "kind": "fetch", "manner": "broadcast", "runs": 1,
             "messages": row}]}}]}))
    page.upload("#open", "run.json")
    assert page.every("#exchanges .row > *")[:5] == [
        f"{MARKUP}:31", f"{MARKUP}: 1,920 bytes", "fetch (at once), 100 times",
        "heat.c:40", "grid: 12,288 bytes"]
    assert not page.every("img")
    expect("0>1", "1>0")
    page.click("#exchanges .row:nth-child(2)")
    expect("2>0-1,3")
    page.photograph("trace")
    page.click("#undo")
    page.click("#undo")
    assert len(page.every("#messages b")) == 64 + 20 + 1


with closing(Browser()) as page:
    with editor("drawn.json") as address:
        page.visit(address)
        page.photograph("empty")
        draws_and_unlinks()
        connects_selections()
        sets_sizes_and_buffers()
        loses_nothing_to_mistakes()
        saves_and_exports()
        shows_a_matrix()
        opens_a_trace()
        page.click("#save")
        assert page.text("#status").endswith("the earlier file is now drawn.json.~1~")
    page.click("#undo")
    expect_error("acc-comm has stopped")
    assert exports_what_is_saved()

    with editor("run.json") as address:
        page.visit(address)
        assert len(page.every("#exchanges .row")) == 2
        expect("0>1", "1>0")

    with editor("run.json", "--exchange", "1", "-c", "2 -> 3: all to all") as address:
        page.visit(address)
        expect("0>1", "1>0", "2>3")
        assert page.text("#exchanges .row span") == f"{MARKUP}: 1,920 bytes"
        assert page.text("#path") == "pattern.json (not saved)"
        page.click("#save")
        page.visit(address)
        assert page.text("#path") == "pattern.json"
