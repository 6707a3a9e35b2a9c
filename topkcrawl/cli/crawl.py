"""topkcrawl crawl: `scrapy crawl topk`, from any folder."""

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from topkcrawl.cli import command_parser
from topkcrawl.crawl.commands.crawl import Command
from topkcrawl.crawl.compat import ScrapyArgumentParser
from topkcrawl.errors import BadInput
from topkcrawl.settings import project_settings


def main(argv: list[str]) -> int:
    command = Command()
    command.settings = project_settings()
    plain = command_parser("crawl")
    parser = ScrapyArgumentParser(
        prog=plain.prog,
        description=plain.description,
        usage="%(prog)s -a start=URL[,URL...] [-a depth=N] [-O lists.jsonl] [-s NAME=VALUE]",
        epilog="-a takes start (pages, a sitemap, a feed or a file of URLs), depth (default 2), "
        "allow and deny (regular expressions for links).",
    )
    parser.add_argument("start", nargs="*", help="the same as -a start=")
    command.add_options(parser)
    options = parser.parse_intermixed_args(argv)
    try:
        command.process_options([], options)
    except UsageError as error:
        raise BadInput(str(error)) from None
    # Scrapy's habit is to name the spider.
    if start := [entry for entry in options.start if entry != "topk"]:
        if "start" in options.spargs:
            raise BadInput(f"unexpected {start[0]!r}; join start pages with commas, without spaces")
        options.spargs["start"] = start
    command.crawler_process = AsyncCrawlerProcess(command.settings)
    command.run(["topk"], options)
    return command.exitcode
