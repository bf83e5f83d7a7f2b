"""The format of the tests in a build with ACCCLUSTER_SANITIZE: any report fails its test.

Reports go to files, since a test may expect its command to fail, or never look at a server's
status. What a test's own program allocates and never frees is not the product's leak.
"""
import copy
import functools
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import]
import lit.Test  # type: ignore[import]

# Tests crash, run out of memory and preload libraries on purpose. The runtime's own handlers of
# signals are under test too. Most programs leak, so names are looked up only for what is shown.
# The last two make PoCL's compiler a quarter faster.
OPTIONS = ("handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
           "allocator_may_return_null=1:verify_asan_link_order=0:symbolize=0:abort_on_error=1:"
           "quarantine_size_mb=16:malloc_context_size=16")
SUPPRESSIONS = Path(__file__).resolve().parents[2] / "leaks.supp"
FRAME = re.compile(r"^ *#\d+ 0x\w+ +\((.*)\+(0x\w+)\).*$", re.MULTILINE)


@functools.cache
def name_of(module: str, offset: str) -> str:
    return subprocess.run(["llvm-symbolizer-22", "--pretty-print", "--exe", module, offset],
                          text=True, capture_output=True).stdout.strip()


def is_ours(leak: str, build: Path) -> bool:
    allocator, *callers = FRAME.findall(leak)
    # Without symbols, LeakSanitizer matches only the suppressions that name a library.
    names = re.findall("^leak:(.*)", SUPPRESSIONS.read_text(), re.MULTILINE)
    if any(name in name_of(*frame) for frame in [allocator, *callers[:1]] for name in names):
        return False
    return not callers or callers[0][0].startswith(
        ("/usr/", "/lib/", f"{build}/bin/", f"{build}/lib/"))


def findings(log: str, build: Path) -> list[str]:
    if re.search("ERROR: AddressSanitizer|runtime error:|CHECK failed", log):
        return [log]
    leaks = re.findall(r"^Direct leak.*\n(?: +#.*\n)+", log, re.MULTILINE)
    return [leak for leak in leaks if is_ours(leak, build)]


def with_names(report: str) -> str:
    return FRAME.sub(lambda frame: f"    {name_of(*frame.groups())} in {Path(frame[1]).name}",
                     report)


class SanitizedTest(lit.formats.ShTest):  # type: ignore[misc]
    def __init__(self, build: Path) -> None:
        super().__init__()
        self.build = build

    def execute(self, test: Any, lit_config: Any) -> Any:
        logs = Path(test.getExecPath() + ".reports")
        shutil.rmtree(logs, ignore_errors=True)
        logs.mkdir(parents=True)
        test.config = copy.copy(test.config)
        test.config.environment = test.config.environment | {
            "ASAN_OPTIONS": f"{OPTIONS}:log_path='{logs}/process'",
            "LSAN_OPTIONS": f"exitcode=0:print_suppressions=0:suppressions='{SUPPRESSIONS}'",
            "UBSAN_OPTIONS": f"print_stacktrace=1:log_path='{logs}/process'"}
        result = super().execute(test, lit_config)
        found = [finding for log in sorted(logs.iterdir())
                 for finding in findings(log.read_text(errors="replace"), self.build)]
        if not found:
            return result
        return lit.Test.Result(lit.Test.FAIL, f"{result.output}\n{len(found)} reports in {logs}; "
                                              f"the first:\n{with_names(found[0])}")
