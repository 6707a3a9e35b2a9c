"""Finds and launches the browser for scrapy-playwright."""

import asyncio
import shutil
from pathlib import Path
from typing import Any, Self

from playwright.async_api import Browser, BrowserType, Error
from scrapy.settings import Settings
from scrapy_playwright.handler import Config as BrowserConfig
from scrapy_playwright.provider import PlaywrightBrowserProvider

from topkcrawl.config import Config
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
CLOSE_SECONDS = 10
HOW_TO_INSTALL = (
    "install one with `python -m playwright install --with-deps chromium` "
    "or `apt-get install chromium-headless-shell`, or set TOPK_BROWSER_PATH"
)


class NoBrowser(Exception):
    def __str__(self) -> str:
        return f"{self.args[0]}; {HOW_TO_INSTALL}"


def program(browser_type: BrowserType, chosen: str | None) -> str | None:
    """The path of the browser to launch, or None to let Playwright use its own."""
    if chosen and not Path(chosen).is_file():
        raise NoBrowser(f"there is no browser at {chosen}")
    if chosen or Path(browser_type.executable_path).is_file():
        return chosen or None
    return program_on_path()


def program_on_path() -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


def configure(browser_config: Any, config: Config, flags: tuple[str, ...]) -> None:
    """Add `flags`, and the user's flags and program, to scrapy-playwright's launch options."""
    options = browser_config.launch_options
    options["args"] = [*flags, *options.get("args", ()), *config.browser_args]
    if config.browser_path:
        options["executable_path"] = config.browser_path


class BrowserProvider(PlaywrightBrowserProvider):  # type: ignore[misc]
    """Launches the browser on first use, in its sandbox if it can, and says why if it cannot."""

    has_launched = False
    loop: asyncio.AbstractEventLoop  # the one in which scrapy-playwright runs Playwright

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.sandbox = Sandbox()

    @classmethod
    def from_settings(cls, settings: Settings, flags: tuple[str, ...] = ()) -> Self:
        """A provider for use outside a crawl."""
        browser_config = BrowserConfig.from_settings(settings)
        configure(browser_config, Config.from_settings(settings), flags)
        return cls(browser_config)

    async def start(self) -> None:
        """Note the event loop. The driver starts at the first render, which may never come."""
        self.loop = asyncio.get_running_loop()

    async def has_lost_driver(self) -> bool:
        """Whether the driver has died. No event tells of that, so it is asked for something."""
        if not self.browser_type:
            return False
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await (await self.playwright.request.new_context()).dispose()
        except Exception:
            return True
        return False

    async def launch_browser(self) -> Browser:
        if not self.browser_type:
            await super().start()
        options = self.config.launch_options
        is_remote = self.config.cdp_url or self.config.connect_url
        if not (is_remote or options.get("channel")):
            options["executable_path"] = program(self.browser_type, options.get("executable_path"))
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
