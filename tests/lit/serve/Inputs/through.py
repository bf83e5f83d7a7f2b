"""through.py [SERVER OPTION]... -- COMMAND: runs the command as a server's client."""
import subprocess
import sys

from harness import serving

split = sys.argv.index("--")
with serving(*sys.argv[1:split]) as server:
    subprocess.run(sys.argv[split + 1:], env=server.environment, check=True)
    server.await_nobody()
    print(f"evicted {server.status()['evicted_bytes']} bytes")
