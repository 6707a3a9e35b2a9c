"""What the tests of several packages share. The local web server is in tests/mockserver."""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
LOOPBACK_ONLY = json.dumps(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
