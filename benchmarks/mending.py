"""How many wrong pages a user can mend: python benchmarks/mending.py CORPUS [SET...]

A page is wrong where the shipped models miss or misread its list, or with --records, where that
file from `topkcrawl evaluate -o` does.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.knowledge.agreed import agreed_pairs
from topkcrawl.extraction.knowledge.pairs import write_pairs
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.learning import rule_from
from topkcrawl.extraction.rules.rule import rule_like
from topkcrawl.training.corpus import Example, read_corpora
from topkcrawl.training.matching import lists_match

Record = dict[str, Any] | None
OPTIONS = Options(partial=True)


def read(example: Example, **options: Any) -> tuple[Record, Attempt]:
    attempt = Attempt.on(example.source(), replace(OPTIONS, **options))
    return attempt.record and attempt.record.to_dict(), attempt


def names_of(record: Record) -> list[str]:
    return [item["name"] for item in record["items"]] if record else []


def is_right(record: Record, example: Example) -> bool:
    has_count = example.label["kind"] != "topk" or (record or {}).get("k") == example.label["k"]
    return bool(example.items) and has_count and lists_match(names_of(record), example.items)


def mendings(example: Example, pairs: Path) -> dict[str, bool]:
    names = example.items
    ends, attempt = read(example, rules=(rule_like([names[0], names[-1]]),))
    inner, _ = read(example, rules=(rule_like([names[1], names[-2 if names[3:] else 0]]),))
    found = {"first and last names": is_right(ends, example)}
    found["second and last but one"] = is_right(inner, example)
    if ends and attempt.found.taught:
        rule = rule_from(attempt.source.url, attempt.found.taught, attempt.found.survey)
        found["saved rule repeats it"] = names_of(read(example, rules=(rule,))[0]) == names_of(ends)
    if concept := example.label.get("concept"):
        with pairs.open("w", encoding="utf-8", newline="") as file:
            write_pairs(file, [(concept, name) for name in names])
        found["all names as pairs"] = is_right(read(example, knowledge=pairs)[0], example)
    return found


def measure_mending(title: str, examples: list[Example], folder: Path, *, verbose: bool) -> None:
    hits, totals = Counter[str](), Counter[str]()
    for example in examples:
        found = mendings(example, folder / f"{example.label['id']}.csv")
        totals.update(found.keys())
        hits.update(way for way, is_mended in found.items() if is_mended)
        if verbose and example.fold != 4 and not all(found.values()):
            print(f"  {example.label['id']} not by: {[w for w, ok in found.items() if not ok]}")
    print(f"{title}: {len(examples)}")
    for way, total in totals.items():
        print(f"  {way:26} {hits[way] / total:.2f}  ({hits[way]}/{total})")


def measure_agreement(records: dict[Path, Record], examples: list[Example], folder: Path) -> None:
    """Each page is read again with the pairs on which the other sites' lists agree."""
    lists = [(e.site, record) for e in examples if (record := records[e.path])]
    everyone = agreed_pairs(lists)
    counts = Counter[str]()
    for example in examples:
        others = [entry for entry in lists if entry[0] != example.site]
        pairs = everyone if len(others) == len(lists) else agreed_pairs(others)
        path = folder / f"agreed-{example.label['id']}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            write_pairs(file, pairs)
        before = read(example)[0]
        after, extraction = read(example, knowledge=path if pairs else None)
        for when, record in (("without", before), ("with", after)):
            counts[f"right {when}"] += is_right(record, example)
            counts[f"wrong {when}"] += bool(record) and not is_right(record, example)
        if example.fold != 4 and names_of(before) != names_of(after):
            sizes = f"{len(names_of(before))} to {len(names_of(after))}, of {len(example.items)}"
            print(f"  {example.label['id']}: from {sizes}", "(named)" * bool(extraction.taught))
    print(f"Agreed pairs: {len(everyone)}, from {len(lists)} lists. Lists:", dict(counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpora", nargs="+", type=Path)
    add("--records", type=Path, help="the output of `topkcrawl evaluate -o`")
    add("--fold", type=int, action="append", help="may be repeated (default: 0 to 3)")
    add("--right", action="store_true", help="also give names to the pages that are right")
    add("--agreed", action="store_true", help="also measure pairs on which other sites agree")
    add("--errors", action="store_true", help="name the pages that are not mended")
    options = parser.parse_args()
    examples = [e for e in read_corpora(options.corpora) if e.fold in (options.fold or range(4))]
    examples = [e for e in examples if e.items or options.agreed]
    if options.records:
        by_url = {r["url"]: r for r in map(json.loads, options.records.read_bytes().splitlines())}
        records = {e.path: by_url.get(e.path.resolve().as_uri()) for e in examples}
    else:
        records = {e.path: read(e)[0] for e in examples}
    right = [e for e in examples if is_right(records[e.path], e)]
    wrong = [e for e in examples if e.items and e not in right]
    with TemporaryDirectory() as folder:
        measure_mending("Missed or misread", wrong, Path(folder), verbose=options.errors)
        if options.right:
            measure_mending("Right already", right, Path(folder), verbose=options.errors)
        if options.agreed:
            measure_agreement(records, examples, Path(folder))


if __name__ == "__main__":
    main()
