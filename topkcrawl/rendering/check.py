"""`python -m topkcrawl.rendering.check` starts the browser, or says why it cannot.

A browser that starts only without its sandbox is reported too, with exit status 0.
"""

import asyncio
import sys

from topkcrawl.rendering.browser import BrowserProvider, NoBrowser
from topkcrawl.rendering.sandbox import NO_SANDBOX
from topkcrawl.settings import project_settings

NO_BROWSER_STATUS = 3  # not 1, which is any crash


async def main() -> int:
    provider = BrowserProvider.from_settings(project_settings())
    try:
        await (await provider.launch_browser()).close()
    except NoBrowser as error:
        print(error, file=sys.stderr)
        return NO_BROWSER_STATUS
    finally:
        await provider.close()
    if provider.sandbox.is_missing:
        print(NO_SANDBOX, file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
