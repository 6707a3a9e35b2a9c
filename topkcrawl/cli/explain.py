"""topkcrawl explain: a report of why a page gave its list, or none."""

import argparse
import sys
from pathlib import Path

from topkcrawl.cli import command_parser
from topkcrawl.cli.one_page import read_one_page
from topkcrawl.cli.settings import add_settings_arguments, given_settings
from topkcrawl.crawl.one_url import options_for
from topkcrawl.crawl.skips import guess_lines
from topkcrawl.errors import BadInput
from topkcrawl.explain.explanation import Explanation
from topkcrawl.explain.report import write_report
from topkcrawl.explain.screenshot import NoScreenshot, Screenshot, take_screenshot
from topkcrawl.messages import printable
from topkcrawl.sources.saved import PAGE_FILES

STANDARD_OUTPUT = Path("-")
DEFAULT_OUTPUT = Path("report.html")
REPORT_MARK = b"topkcrawl explain</title>"


def main(argv: list[str]) -> int:
    options = _parse(argv)
    settings = given_settings(options)
    extraction = options_for(settings)
    output = None if options.output == STANDARD_OUTPUT else options.output
    page = read_one_page(options.input, settings, extraction, output, render=options.render)
    explanation = Explanation.on(page.source, extraction)
    screenshot: Screenshot | str
    try:
        screenshot = take_screenshot(explanation, page.response, settings)
    except NoScreenshot as why:
        screenshot = str(why)
        print(f"No screenshot: {printable(screenshot)}", file=sys.stderr)
    report = write_report(explanation, screenshot).encode(errors="replace")
    print(("" if explanation.record else "No list. ") + explanation.verdict, file=sys.stderr)
    if not explanation.record:
        page_arguments = [options.input, *["--render"] * options.render]
        for line in guess_lines(page.source, extraction, page_arguments):
            print(line, file=sys.stderr)
    if options.output == STANDARD_OUTPUT:
        sys.stdout.buffer.write(report)
    else:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        options.output.write_bytes(report)
        print(f"Written to {options.output}", file=sys.stderr)
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("explain")
    add = parser.add_argument
    add("input", metavar="PATH|URL", help=f"one {PAGE_FILES} file, - for standard input, or a URL")
    where = "write here, replacing the file (default: report.html; - for standard output)"
    add("-o", "-O", "--output", type=Path, metavar="FILE", help=where)
    add_settings_arguments(parser)
    options = parser.parse_args(argv)
    if not options.output:
        options.output = DEFAULT_OUTPUT
        if DEFAULT_OUTPUT.is_file() and REPORT_MARK not in DEFAULT_OUTPUT.read_bytes():
            raise BadInput(f"the report would replace your {DEFAULT_OUTPUT}; name a file with -o")
    return options
