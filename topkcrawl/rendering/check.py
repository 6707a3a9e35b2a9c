"""`python -m topkcrawl.rendering.check` starts the browser, or says why it cannot."""

import asyncio
import sys

from topkcrawl.config import Config, project_settings
from topkcrawl.crawl import compat
from topkcrawl.rendering.browser import BrowserProvider, NoBrowser

NO_BROWSER_STATUS = 3  # not 1, which is any crash


async def problem() -> str | None:
    settings = project_settings()
    config = compat.browser_config_from(settings)
    config.launch_options["executable_path"] = Config.from_settings(settings).browser_path
    provider = BrowserProvider(config)
    try:
        await (await provider.launch_browser()).close()
    except NoBrowser as error:
        return str(error)
    finally:
        await provider.close()
    return None


if __name__ == "__main__":
    if message := asyncio.run(problem()):
        print(message, file=sys.stderr)
        sys.exit(NO_BROWSER_STATUS)
