"""The parts of speech of English word forms, likeliest first, from WordNet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

SENSE_KEY_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# WordNet's lexicographer files, for the nouns whose kind tells a count from a quantity.
NOUN_KINDS = {"11": "event", "14": "group", "18": "person", "23": "quantity", "28": "time"}
# Headlines use "-s" forms as nouns far more than the text that WordNet counted does.
THIRD_PERSON_SHARE = 0.15
MIN_COMPARABLE_SENSES = 2


def data_lines(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith(" "):
            yield line.partition("|")[0].split()


def inflect(word: str, ending: str) -> str:
    if ending != "ing" and re.search("[^aeiou]y$", word):
        return word[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return word.removesuffix("e") + ending


def english_rows(wordnet: Path) -> dict[str, list[str]]:
    """Each form's tags; a noun's row may end in its kind, as "=person"."""
    uses: Counter[tuple[str, str]] = Counter()
    for key, _, count in data_lines(wordnet / "cntlist.rev"):
        lemma, _, sense = key.partition("%")
        uses[lemma, SENSE_KEY_PARTS[sense[0]]] += int(count)
    nouns = {fields[0]: fields for fields in data_lines(wordnet / "data.noun")}
    relational = {
        fields[0]
        for fields in data_lines(wordnet / "data.adj")
        if fields[1] == "01" or fields[4][0].isupper()
    }
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    kinds: dict[str, str] = {}
    for part in ("noun", "verb", "adj", "adv"):
        irregular = defaultdict(list)
        for form, lemma, *_ in data_lines(wordnet / f"{part}.exc"):
            irregular[lemma].append(form)
        for lemma, _, sense_count, *rest in data_lines(wordnet / f"index.{part}"):
            if not lemma.isalpha():
                continue
            senses = rest[-int(sense_count) :]
            weight = uses[lemma, part] + len(senses) / 2
            forms = {lemma: part}
            if part == "noun":
                if lemma not in nouns[senses[0]][4:] and not uses[lemma, "adj"]:
                    forms = {lemma: "name"}
                forms |= dict.fromkeys([inflect(lemma, "s"), *irregular[lemma]], "plural")
                if lemma.endswith("man"):
                    forms[lemma[:-2] + "en"] = "plural"
                if kind := NOUN_KINDS.get(nouns[senses[0]][1]):
                    kinds |= dict.fromkeys(forms, f"={kind}")
            elif part == "verb":
                for form in [inflect(lemma, "ed"), inflect(lemma, "ing"), *irregular[lemma]]:
                    forms.setdefault(form, "gerund" if form.endswith("ing") else "past")
                weights[inflect(lemma, "s")]["verbs"] += weight * THIRD_PERSON_SHARE
            elif part == "adj" and senses[0] in relational:
                forms = {lemma: "relational"}
            elif part == "adj" and (len(senses) >= MIN_COMPARABLE_SENSES or lemma.endswith("y")):
                superlatives = [inflect(lemma, "est"), *irregular[lemma]]
                forms |= {form: "superlative" for form in superlatives if form.endswith("est")}
            for form, tag in forms.items():
                weights[form][tag] += weight
    return {
        form: [*sorted(tags, key=lambda tag: -tags[tag]), kinds.get(form, "")]
        for form, tags in weights.items()
    }
