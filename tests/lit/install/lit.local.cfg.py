"""These tests are what a user types, so bash runs them. A sanitized build is not for installing."""
from typing import Any

import lit.formats  # type: ignore[import]

config: Any = globals()["config"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.unsupported = "sanitizers" in config.available_features
