"""Finds and launches the browser for scrapy-playwright."""

import asyncio
import shutil
from pathlib import Path
from typing import Any, Self

from playwright.async_api import Browser, BrowserType, Error
from scrapy.http import Response
from scrapy.settings import Settings
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider

from topkcrawl.config import Config
from topkcrawl.crawl import compat
from topkcrawl.rendering.sandbox import Sandbox

PROGRAMS = (
    "chromium-headless-shell",  # the same engine without a user interface, so it renders faster
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
DISABLED_FEATURES = (
    # These give each page a new frame or process, or keep the last one alive.
    "RenderDocument", "ProactivelySwapBrowsingInstance", "SpareRendererForSitePerProcess",
    "BackForwardCache",
    # Chromium reads only the last such flag, so those of Playwright's that matter are repeated.
    "AutofillServerCommunication", "AvoidUnnecessaryBeforeUnloadCheckSync", "AimEnabled",
    "DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades",
    "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding",
    "PreconnectToSearch", "Translate", "AvoidCorsURLLoaderRestartOnRedirect",
)  # fmt: skip
BROWSER_FLAGS = (
    "--blink-settings=imagesEnabled=false,loadsImagesAutomatically=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    f"--disable-features={','.join(DISABLED_FEATURES)}",
)
ANSWER_SECONDS = 20
HOW_TO_INSTALL = (
    "install one with `python -m playwright install --with-deps chromium` "
    "or `apt-get install chromium-headless-shell`, or set TOPK_BROWSER_PATH"
)


class NoBrowser(Exception):
    def __str__(self) -> str:
        return f"{self.args[0]}; {HOW_TO_INSTALL}"


def program(playwrights: BrowserType, chosen: str | None) -> str | None:
    """The browser to launch. None leaves that to Playwright, which may have one of its own."""
    if chosen and not Path(chosen).is_file():
        raise NoBrowser(f"there is no browser at {chosen}")
    if chosen or Path(playwrights.executable_path).is_file():
        return chosen or None
    return program_on_path()


def program_on_path() -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


def configure(browser_config: Any, config: Config, flags: tuple[str, ...]) -> None:
    """Adds `flags`, and the user's flags and program, to scrapy-playwright's launch options."""
    options = browser_config.launch_options
    options["args"] = [*flags, *options.get("args", ()), *config.browser_args]
    if config.browser_path:
        options["executable_path"] = config.browser_path


class BrowserProvider(PlaywrightBrowserProvider):  # type: ignore[misc]
    has_launched = False
    loop: asyncio.AbstractEventLoop  # the one in which scrapy-playwright runs Playwright

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.sandbox = Sandbox()

    @classmethod
    def from_settings(cls, settings: Settings, flags: tuple[str, ...] = ()) -> Self:
        """For use outside a crawl."""
        browser_config = compat.browser_config_from(settings)
        configure(browser_config, Config.from_settings(settings), flags)
        return cls(browser_config)

    async def start(self) -> None:
        """Playwright's driver starts with the first render, which many crawls never need."""
        self.loop = asyncio.get_running_loop()

    async def has_lost_driver(self) -> bool:
        """Playwright has no event for that, so it is asked for something that needs no browser."""
        if not (driver := compat.driver_of(self)):
            return False
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await (await driver.playwright.request.new_context()).dispose()
        except Exception:
            return True
        return False

    async def launch_browser(self) -> Browser:
        if not compat.driver_of(self):
            await super().start()
        driver = compat.driver_of(self)
        assert driver
        options = self.config.launch_options
        is_remote = self.config.cdp_url or self.config.connect_url
        if not (is_remote or options.get("channel")):
            options["executable_path"] = program(
                driver.browser_type, options.get("executable_path")
            )
        try:
            launch = super().launch_browser
            has_sandbox_option = not is_remote and self.config.browser_type_name == "chromium"
            browser: Browser = await (
                self.sandbox.launch(options, launch) if has_sandbox_option else launch()
            )
        except Error as error:
            if self.has_launched or await self.has_lost_driver():
                raise
            if "Executable doesn't exist" in error.message:
                raise NoBrowser("no browser was found") from None
            cause = error.message.splitlines()[0]
            raise NoBrowser(f"the browser did not start ({cause})") from None
        self.has_launched = True
        return browser


def check_sandbox(handler: ScrapyPlaywrightDownloadHandler, page: Response) -> None:
    """Raises NoSandbox if the handler's browser is known to be unsafe for the page."""
    if isinstance(provider := compat.provider_of(handler), BrowserProvider):
        provider.sandbox.check(page)
