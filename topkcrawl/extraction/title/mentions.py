"""Finds the numbers and ranking words of a title, each with the features that the model weighs."""

import re
from bisect import bisect
from dataclasses import dataclass, replace

from topkcrawl.extraction.title.head_final import read_final_phrase
from topkcrawl.extraction.title.lexicon import ANY
from topkcrawl.extraction.title.phrases import RANKING_TAGS, Phrase, read_phrase
from topkcrawl.extraction.title.tokens import Token, Tokens

MAX_COUNT = 5000
SIZE_BANDS = (3, 4, 5, 11, 31, 61, 102, 501)
NEVER_BEFORE = frozenset("$€£¥₹#№°")
NEVER_AFTER = frozenset("%°€$£₽×*″")
FEATURE_CLASSES = frozenset(
    "listed reason vague mass tally label news shop step unit measure unknown "
    "=person =quantity =time =group =event".split()
)
VERB_TAGS = ("verb", "verbs", "past")
MAX_SITE_TOKENS = 2
COMPOUND = re.compile(r"(\w+)-(\w+)(?:-\w+)?")


@dataclass(frozen=True)
class Mention:
    position: int
    phrase: Phrase
    features: list[str]
    value: int = 0
    # "35+ tips" and "over 35 tips" give a floor, not a count.
    is_floor: bool = False


def count_mentions(tokens: Tokens) -> list[Mention]:
    """Every number that could be a count: no year, price, percentage, decimal or score."""
    mentions = []
    for position, token in enumerate(tokens):
        previous, following = tokens.at(position - 1), tokens.at(position + 1)
        if token.tag == "number" and token.value:
            value = token.value
            start = position - 1 if previous.tag in RANKING_TAGS - {"most"} else position + 1
            is_final = tokens.lexicon.head == "final"
            phrase = read_final_phrase(tokens, position) if is_final else read_phrase(tokens, start)
        elif stepped := _step_count(tokens, position):
            value, phrase = stepped
        else:
            continue
        is_amount = previous.word in NEVER_BEFORE or (
            following.word in NEVER_AFTER and not tokens.at(position + 2).word[:1].isdigit()
        )
        if 1 < value <= MAX_COUNT and not is_amount and not token.word.startswith("00"):
            is_plus = following.word == "+" and tokens.touches_next(position)
            features = _count_features(tokens, position, value, phrase, is_plus)
            is_floor = is_plus or previous.tag == "approx"
            mentions.append(Mention(position, phrase, features, value, is_floor))
    return mentions


def ranking_mentions(tokens: Tokens) -> list[Mention]:
    """Every "best", "most ...", superlative and "list of"."""
    mentions = []
    for position, token in enumerate(tokens):
        if token.tag not in (*RANKING_TAGS, "list") and not _is_must(token):
            continue
        phrase = _ranked_phrase(tokens, position)
        features = _context_features(tokens, position, position + 1, phrase, token.tag)
        features += [f"cue={token.word}&opening={_opening(tokens, position)}"]
        features += [f"cue={token.word}", f"cue={token.word}&{_head_shape(phrase)}"]
        if "chart" in token.classes:
            features += _chart_features(tokens, position)
        mentions.append(Mention(position, phrase, features))
    return mentions


def _ranked_phrase(tokens: Tokens, position: int) -> Phrase:
    token, following = tokens[position], tokens.at(position + 1)
    if tokens.lexicon.head == "final":
        return read_final_phrase(tokens, position)
    if token.tag != "list":
        phrase = read_phrase(tokens, position)
        follows_noun = tokens.at(position - 1).tag != "break" and tokens.lexicon.head == "run"
        is_trailing = follows_noun or (tokens.lexicon.code == "ar" and token.word.startswith("ال"))
        return phrase_before(tokens, position) if is_trailing and token.tag != "top" else phrase
    if token.word.endswith("sellers") and following.word in ("in", ":"):
        return replace(read_phrase(tokens, position + 2), criterion=token.text)
    if following.tag == "of" or tokens.at(position - 1).tag == "break":
        return read_phrase(tokens, position + 1 + (following.word == ":"))
    return phrase_before(tokens, position)


def _chart_features(tokens: Tokens, position: int) -> list[str]:
    """Features that tell a chart's own short title from a sentence of news about it."""
    start = position
    while tokens.at(start - 1).tag != "break":
        start -= 1
    tags = {token.tag for token in tokens[start:position]}
    in_sentence = not tags.isdisjoint((*VERB_TAGS, "clause", "preposition", "in", "determiner"))
    following = tokens.at(position + 1).tag
    return ["chart", f"chart&sentence={in_sentence}", f"chart&{in_sentence}&a1={following}"]


def phrase_before(tokens: Tokens, position: int) -> Phrase:
    """The subject of "Bond films, ranked" or "Jazz Singles - Top 100"."""
    if tokens.lexicon.head == "final":
        return read_final_phrase(tokens, position)
    start = position
    while tokens.at(start - 1).tag in (",", "article", "determiner", "top", "best", "list") or (
        start > 0 and tokens[start - 1].tag == "break"
    ):
        start -= 1
    if tokens.lexicon.code == ANY and start > 0:  # with no grammar, the nearest word
        return read_phrase(tokens, start - 1)
    while start > 0 and tokens[start - 1].tag != "break":
        start -= 1
    while tokens.at(start).tag in ("single", "clause", "number", "year", "presenter"):
        start += 1
    return read_phrase(tokens, start)


def _is_must(token: Token) -> bool:
    return token.tag == "evaluative" and token.word.startswith(("must", "essential"))


def _step_count(tokens: Tokens, position: int) -> tuple[int, Phrase] | None:
    """The count of "A Six-Step Plan" or "10-Punkte-Plan"."""
    token, lexicon = tokens[position], tokens.lexicon
    if "-" not in token.word or not (parts := COMPOUND.fullmatch(token.text)):
        return None
    number, noun = parts[1].lower(), parts[2]
    value = int(number) if number.isdecimal() and len(number) < 3 else lexicon.numbers.get(number)
    if not value or "step" not in lexicon.classes.get(noun.lower(), ()):
        return None
    head = Token(noun, f"-{noun.lower()}", token.start, token.end, "stepped", frozenset())
    return value, Phrase(noun, None, head, position, position + 1)


def _shape(token: Token) -> str:
    return "+".join([token.tag, *sorted(token.classes & FEATURE_CLASSES - {token.tag})])


def _head_shape(phrase: Phrase) -> str:
    head = phrase.head
    if head is None:
        return "none"
    return next(
        (c for c in ("unit", "listed", "reason", "tally", "sole", "mass") if c in head.classes),
        head.tag,
    )


def _count_features(
    tokens: Tokens, position: int, value: int, phrase: Phrase, is_plus: bool
) -> list[str]:
    token, previous = tokens[position], tokens.at(position - 1)
    form = "digits" if token.word[0].isdigit() else "word"
    size = bisect(SIZE_BANDS, value)
    head = _head_shape(phrase)
    features = _context_features(tokens, position, position + 1 + is_plus, phrase, "count")
    features += [f"form={form}", f"size={size}", f"{form}&size={size}", f"{form}&head={head}"]
    features += [f"size={size}&head={head}", f"size={size}&before={previous.tag}"]
    features += [f"value={value}", f"{form}&before={previous.tag}"]
    if tokens.lexicon.code == ANY:
        features.append(f"unread&before={previous.tag}&after={tokens.at(position + 1).tag}")
        features.append(f"unread&{form}")
    if "measure" in tokens.at(position + 1).classes:
        features += [f"measure={tokens[position + 1].word}", f"measure&head={head}"]
    if "label" in previous.classes:
        features += [f"labelled&head={head}", f"labelled&{form}"]
    predicate, lead = (
        _predicate(tokens, max(phrase.stop, position + 1)),
        _preceding_verb(tokens, position),
    )
    listed = head in ("listed", "reason")
    features += [f"predicate={predicate}", f"predicate={predicate}&listed={listed}"]
    features += [f"predicate={predicate}&small={value < 7 or form == 'word'}"]
    features += [f"lead={lead}", f"lead={lead}&listed={listed}"]
    if tokens.at(position + 1).tag == "counter":
        ending = tokens.at(max(phrase.stop, position + 2)).tag
        features += [f"counter&then={ending}", f"counter&listed={listed}"]
    if token.word[0] == "0":
        features.append("leading zero")
    return features


def _context_features(
    tokens: Tokens, position: int, after: int, phrase: Phrase, role: str
) -> list[str]:
    """Word and tag n-grams around the mention and around its head noun."""
    b2, b1, a1, a2 = (tokens.at(p) for p in (position - 2, position - 1, after, after + 1))
    head = _head_shape(phrase)
    h1, h2 = (tokens.at(phrase.stop + n) for n in (0, 1)) if phrase.stop > position else (a1, a2)
    opening = _opening(tokens, position)
    criterion = "none" if not phrase.criterion else "top" if b1.tag == "top" else "other"
    # Tags mean less in languages whose parts of speech are guessed from endings.
    group = "en" if tokens.lexicon.code == "en" else "other"
    tagged = [
        f"b1={b1.tag}",
        f"b2,b1={b2.tag},{b1.tag}",
        f"a1={a1.tag}",
        f"a1,a2={a1.tag},{a2.tag}",
        f"b1,a1={b1.tag},{a1.tag}",
        f"head={head}",
        f"b1,head={b1.tag},{head}",
        f"head,h1={head},{h1.tag}",
        f"h1={h1.tag}",
        f"h1,h2={h1.tag},{h2.tag}",
        f"opening={opening}",
        f"opening,head={opening},{head}",
        f"opening,plural={opening},{phrase.plural}",
        f"opening,h1={opening},{h1.tag}",
        f"criterion,plural={criterion},{phrase.plural}",
        f"criterion,opening={criterion},{opening}",
        f"role,plural={role},{phrase.plural}",
        f"role,opening={role},{opening}",
    ]
    features = [*tagged, *(f"{group}:{feature}" for feature in tagged)]
    if tokens.lexicon.numberless:  # their word order differs, so they get weights of their own
        features = [f"{tokens.lexicon.head}:{feature}" for feature in tagged] + features
    features += [f"word b1={b1.word}", f"word b2,b1={b2.word} {b1.word}", f"word a1={a1.word}"]
    features += [f"word a1,a2={a1.word} {a2.word}", f"word h1={h1.word}"]
    features += [f"word h1,h2={h1.word} {h2.word}", f"shape a1={_shape(a1)}"]
    for name, token in (("b1", b1), ("a1", a1), ("h1", h1), ("h2", h2), ("head", phrase.head)):
        if token is not None:
            features += [f"{name} is {kind}" for kind in sorted(token.classes & FEATURE_CLASSES)]
    if phrase.head:
        features += [f"word head={phrase.head.word}", f"reach={min(phrase.stop - position, 6)}"]
    return features + _title_features(tokens, position)


def _opening(tokens: Tokens, position: int) -> str:
    """Where the mention stands, ignoring "The" or "Here are": at the title's start, inside, etc."""
    start = position
    while tokens.at(start - 1).tag in (
        *("article", "determiner", "presenter", "top", "best", "possessive", "approx", "number"),
        "year",
    ):
        start -= 1
    if start == 0:
        return "title"
    if tokens[start - 1].tag == "break":
        is_last = tokens[start - 1].word in "|-–—" and len(tokens) - start <= MAX_SITE_TOKENS
        return "site name" if is_last else "part"
    is_quoted = tokens[start - 1].tag == "quote" and tokens.touches_next(start - 1)
    return "quoted" if is_quoted and start > 1 else "inside"


def _predicate(tokens: Tokens, start: int) -> str:
    """The verb or clause word after the phrase. News has a main verb; a list "that" or "you"."""
    for position in range(start, len(tokens)):
        token = tokens[position]
        if token.tag == "break":
            break
        if token.tag == "clause":
            return token.word
        if token.tag in VERB_TAGS or (position == start and "verb" in token.classes):
            return f"to {token.tag}" if tokens[position - 1].word == "to" else token.tag
    return "none"


def _preceding_verb(tokens: Tokens, position: int) -> str:
    """The kind of verb before the number, if any: "Airline orders 40 jets" is a "statement"."""
    for earlier in range(position - 1, -1, -1):
        if tokens[earlier].tag == "break":
            break
        if "verbs" in tokens[earlier].classes or tokens[earlier].tag in VERB_TAGS:
            return "order" if tokens.at(earlier - 1).tag == "break" else "statement"
    return "none"


def _title_features(tokens: Tokens, position: int) -> list[str]:
    features = set()
    for token in tokens:
        if token is tokens[position]:
            continue
        if "news" in token.classes:
            features.add("has news")
        elif token.tag in ("year", "month", "period", "list", "best", "past", "verbs"):
            features.add(f"has {token.tag}")
        elif (
            token.tag in ("clause", "determiner", "single", "presenter") or "shop" in token.classes
        ):
            features.add(f"has word {token.word}")
    return sorted(features)
