"""200 clients are killed at random points, while a bystander competes with them for memory."""
import random
import time
from concurrent.futures import ThreadPoolExecutor

import psutil  # type: ignore[import]
from harness import eventually, serving

CLIENTS = 200
SCRIPT = ["enter a 1500", "launch a", "enter b 1500", "launch a b", "check b", "loop a 20",
          "exit b", "check a", "loop a 1000000000"]

with serving("--memory=4M", "--host-memory=16M") as server:
    process = psutil.Process(server.process.pid)
    bystander = server.client().do("enter a 2000", "launch a", "check a")

    def holdings() -> tuple[int, int, int]:
        return process.num_fds(), process.num_threads(), len(process.children(recursive=True))

    def kill_one(seed: int) -> None:
        """Some die before their first answer: connecting, or while their worker starts."""
        chance = random.Random(seed)
        client = server.client().tell(*SCRIPT)
        client.expect(max(0, chance.randrange(-3, len(SCRIPT))))
        time.sleep(chance.uniform(0, 0.01))
        client.kill()

    before, resident = holdings(), 0
    with ThreadPoolExecutor(3) as pool:
        for count, _ in enumerate(pool.map(kill_one, range(CLIENTS))):
            bystander.do("launch a", "check a")
            if count == CLIENTS // 4:
                resident = process.memory_info().rss
    eventually(lambda: holdings() == before)
    status = server.status()
    assert status["host_memory_used"] == 2000 * 1024 >= status["memory_used"], status
    assert status["evicted_bytes"] > 0
    # One session's frames are 768 KiB.
    assert process.memory_info().rss < resident + (1 << 20)
    bystander.do("launch a", "check a").end()
    server.await_nobody()
