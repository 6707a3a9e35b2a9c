"""topkcrawl beside its three yardsticks, on the same pages: python benchmarks/speed.py CORPUS

CORPUS holds the labelled pages, with serve.py and yardstick.py. Name `extract`, `never`, `start`,
`fetch` or `rendering` after it to run only those.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from urllib.request import urlopen

import trafilatura

import topkcrawl
from topkcrawl.rendering.browser import program_on_path
from topkcrawl.training.corpus import read_corpus

PROGRAMS = Path(sys.executable).parent
BROWSER = os.environ.get("TOPK_BROWSER_PATH") or program_on_path()
SMALL_PAGE = Path(__file__).parents[1] / "docs/practice/site/kettles.html"
ROUNDS = 3
WARM_UP_PAGES = 10
# As the yardsticks are set: no waiting, 16 requests at once, the same browser, and loopback alone.
LIKE_THE_YARDSTICKS = {
    "DOWNLOAD_DELAY": 0,
    "AUTOTHROTTLE_ENABLED": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "TOPK_BROWSER_PATH": BROWSER or "",
    "TOPK_BROWSER_ARGS": json.dumps(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]),
    "TOPK_DATABASE_URL": "",
    "TOPK_REDIS_URL": "",
}


def our_crawl(urls: Path, render: str) -> list[str | Path]:
    settings = LIKE_THE_YARDSTICKS | {"TOPK_RENDER": render}
    arguments = ["-a", f"start={urls}", "-a", "depth=0"]
    arguments += [part for name, value in settings.items() for part in ("-s", f"{name}={value}")]
    return [PROGRAMS / "topkcrawl", "crawl", *arguments]


@contextmanager
def served(corpus: Path, count: int | None = None) -> Iterator[Path]:
    """A file of the pages' addresses. Each is fetched once, so that the server has it unpacked."""
    command = [sys.executable, corpus / "serve.py", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            root = server.stdout.readline().strip()
            urls = [f"{root}pages/{each.label['id']}" for each in read_corpus(corpus)[:count]]
            for url in urls:
                urlopen(url).read()
            with TemporaryDirectory() as folder:
                (listing := Path(folder, "urls.txt")).write_text("\n".join(urls))
                yield listing
        finally:
            server.terminate()


def timed(command: list[str | Path], folder: Path) -> tuple[float, int]:
    """The whole process's seconds, and its records."""
    if BROWSER and not (link := folder / "chromium").exists():
        link.symlink_to(BROWSER)  # the name under which the yardstick looks for it
    env = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    (folder / "out.jsonl").unlink(missing_ok=True)  # or we would keep the yardstick's longer file
    command, started = [*command, "-O", "out.jsonl"], perf_counter()
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    return perf_counter() - started, len((folder / "out.jsonl").read_bytes().splitlines())


def yardstick(corpus: Path, urls: Path, *, renders: bool) -> list[str | Path]:
    arguments = ["-a", f"urls={urls}", "-s", f"RENDER={int(renders)}"]
    return [PROGRAMS / "scrapy", "runspider", corpus / "yardstick.py", *arguments]


def never(corpus: Path) -> None:
    """The two take turns, and the median of each counts."""
    with served(corpus) as urls:
        commands = (our_crawl(urls, "never"), yardstick(corpus, urls, renders=False))
        rounds = [[timed(command, urls.parent) for command in commands] for _ in range(ROUNDS)]
    ours, plain = (median(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True))
    (_, lists), (_, pages) = rounds[0]
    print(f"never: {lists} lists; the yardstick read {pages} pages")
    print(f"  {ours:.1f} s, plain Scrapy {plain:.1f} s: {ours / plain:.2f}× its time (target 1.8)")


def rendering(corpus: Path) -> None:
    """Each runs once, since they take minutes."""
    with served(corpus) as urls:
        stock, pages = timed(yardstick(corpus, urls, renders=True), urls.parent)
        print(f"rendering, with {BROWSER or 'the browser that Playwright installs'}")
        print(f"  scrapy-playwright: {pages} pages in {stock:.0f} s")
        for render, target in (("auto", 5), ("unsure", 7)):
            ours, lists = timed(our_crawl(urls, render), urls.parent)
            ratio = f"{stock / ours:.1f}× faster (target {target})"
            print(f"  {render}: {lists} lists in {ours:.0f} s, {ratio}")


def extract(corpus: Path) -> None:
    """Each page is read once, since a second reading would find its words in our caches."""
    examples = read_corpus(corpus)
    pages = [example.source().html for example in examples if example.items]
    others = [example for example in examples if not example.items][:WARM_UP_PAGES]
    seconds = {topkcrawl.extract: 0.0, trafilatura.extract: 0.0}
    for function in seconds:
        for html in [*pages[:1], *(example.source().html for example in others)]:
            function(html)
    for html in pages:
        for function in seconds:
            started = process_time()
            function(html)
            seconds[function] += process_time() - started
    ours, theirs = (1000 * total / len(pages) for total in seconds.values())
    print(f"extract: {len(pages)} list pages")
    print(
        f"  {ours:.1f} ms, trafilatura {theirs:.1f} ms: {ours / theirs:.2f}× its CPU (target 0.6)"
    )


def cpu_seconds(command: list[str | Path]) -> float:
    """User and system time, with that of the command's own children."""
    before = os.times()
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def start(corpus: Path) -> None:
    commands = (
        [PROGRAMS / "topkcrawl", "extract", SMALL_PAGE],
        [sys.executable, "-c", "import scrapy"],  # shows how fast the machine is
    )
    rounds = [list(map(cpu_seconds, commands)) for _ in range(ROUNDS)]
    ours, bare = map(median, zip(*rounds, strict=True))
    print("start: topkcrawl extract on one small file")
    print(f"  {ours:.2f} s of CPU (target 0.65); importing Scrapy alone takes {bare:.2f} s")


def fetch(corpus: Path) -> None:
    """By the clock, since the work is done in processes that stay alive."""
    settings, seconds = LIKE_THE_YARDSTICKS | {"TOPK_RENDER": "never"}, []
    with served(corpus, 1 + ROUNDS) as urls:
        for url in urls.read_text().split():
            started = perf_counter()
            topkcrawl.fetch(url, settings=settings)
            seconds.append(perf_counter() - started)
    first, later = seconds[0], median(seconds[1:])
    print("fetch: later calls against the first")
    print(f"  {later:.2f} s, the first {first:.2f} s: {later / first:.2f}× its time (target 0.1)")


if __name__ == "__main__":
    measures = {each.__name__: each for each in (extract, never, start, fetch, rendering)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(measures):
        sys.exit(__doc__)
    for name in sys.argv[2:] or measures:
        measures[name](Path(sys.argv[1]).resolve())
