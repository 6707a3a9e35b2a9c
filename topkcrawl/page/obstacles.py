"""What a site shows in place of its page, or of the rest of it, with status 200."""

import re
from collections.abc import Iterable, Sequence

from topkcrawl.page.headlines import Headlines
from topkcrawl.page.model import Line

MAX_NOTICE_CHARS = 300
NOT_FOUND = re.compile(
    r"^\W*(?:404|410)\W*$|\b404\W+(?:error|not|page)|(?:error|fehler|erreur|ошибка)\W+404|"
    r"^(?:not|nothing) found|(?:page|article) (?:\w+ ){0,4}(?:not|n.t|cannot|can.t|couldn.t) "
    r"(?:be )?(?:found|exist)|(?:can.?t|couldn.t|cannot|could not) find (?:th\w+|your) page|"
    r"page (?:\w+ ){0,4}(?:doesn.t exist|no longer (?:exists|available))|"
    r"seite (?:\w+ ){0,2}nicht gefunden|page (?:introuvable|non trouvée)|"
    r"p[aá]gina n(?:o|ão|on) (?:encontrada|trovata)|страница не найдена|pagina niet gevonden|"
    r"nie znaleziono strony|sayfa bulunamad|halaman tidak ditemukan|không tìm thấy trang|"
    r"ページが見つかりません|页面(?:不存在|未找到)|找不到(?:页面|網頁|頁面)|"
    r"페이지를 찾을 수 없",
    re.IGNORECASE,
)
ASKS_CONSENT = re.compile(
    r"we (?:value|respect|care about) your privacy|we (?:and our \w* ?partners )?use cookies|"
    r"before you continue to|(?:schätzen|respektieren) ihre privatsphäre|wir verwenden cookies|"
    r"nous utilisons des cookies|(?:usamos|utilizamos) cookies|utilizziamo i cookie",
    re.IGNORECASE,
)
OBSTACLES = {
    "the site shows a challenge to bots": re.compile(
        r"just a moment|one moment, please|attention required|access denied|captcha|"
        r"checking your browser|(?:are you|you are|not) (?:a )?(?:human|robot)|security check\b|"
        r"pardon our interruption|request (?:blocked|rejected)|ddos|zugriff verweigert",
        re.IGNORECASE,
    ),
    "the site shows an error page": re.compile(
        r"(?:under|for|scheduled|site) maintenance|maintenance mode|^maintenance$|be right back|"
        r"(?:service|temporarily) unavailable|internal server error|bad gateway|"
        r"database (?:error|connection)|account suspended|wartungsarbeiten|wartungsmodus|"
        + NOT_FOUND.pattern,
        re.IGNORECASE,
    ),
}
# A banner with these words may also lie over a page that is whole.
GATE = re.compile(
    r"\bprivacy\b|\bconsent\b|before you continue|\b(?:use|uses|about|accept|manage) cookies|"
    r"cookies?[ -](?:settings|preferences|policy|notice|einstellungen)|"
    r"(?:sign|log) ?in (?:to|required)|subscribe to (?:continue|read)|verify your age|"
    r"privatsphäre|datenschutz|einwilligung|vie privée|consentement|privacida[d]e?\b|"
    r"consentim\w+|конфиденциальност|prywatnoś|gizlili|プライバシー|隐私|개인정보",
    re.IGNORECASE,
)
PAYWALL = re.compile(
    r"(?:subscribe|sign (?:in|up)|log ?in|register|upgrade|become a member|create an? \w* ?account)"
    r"(?: \w+){0,4} to (?:continue reading|keep reading|(?:read|see|view|unlock) (?:on\b|all \d|"
    r"(?:the|this) (?:rest|full|whole|complete|entire|remaining)))|"
    r"(?:members|subscribers) (?:get|see|read|can \w+) the (?:rest|full)|unlock the (?:rest|full)|"
    r"reached your (?:\w+ ){0,3}limit|the rest (?:of this \w+ )?is (?:only )?for (?:paid )?"
    r"(?:subscribers|members)|weiterlesen mit|(?:abo|anmeld|registr)\w*.{0,40}weiter(?:zu)?lesen|"
    r"suite est réservée|abonnez-vous pour (?:lire|continuer)|suscr[ií]bete para (?:seguir|leer)|"
    r"assine para (?:continuar|ler)|abbonati per (?:continuare|leggere)|"
    r"подпис\w+.{0,20}чтобы (?:до|про)?читать|続きを読むには|订阅后(?:继续)?阅读|"
    r"(?:登录|登入|付费|开通会员)后?.{0,4}(?:阅读|查看|閱讀)(?:全文|完整|剩余)|この記事は(?:有料)?会員限定|"
    r"(?:구독|로그인).{0,15}(?:계속|전체|전문).{0,8}(?:읽|보)|okumaya devam etmek için|"
    r"devamını okumak için (?:abone|giriş|üye)|(?:abonneer|log in).{0,30}verder te lezen|"
    r"(?:zaloguj|subskryb|wykup)\w*.{0,40}czyta\w+ dalej|berlangganan untuk (?:\w+ )?membaca|"
    r"(?:đăng ký|đăng nhập).{0,20}để đọc tiếp|اشترك.{0,20}(?:لمتابعة|لمواصلة) القراءة|"
    r"पढ़ने के लिए.{0,20}(?:सब्सक्राइब|लॉग ?इन)",
    re.IGNORECASE,
)
LOCKED = re.compile(
    r"(?:subscribe|sign (?:in|up)|log ?in|register|upgrade) to \w+|(?:members|subscribers) only|"
    r"^unlock\b|^locked$|🔒|nur für abonnenten|réservé aux abonnés|solo (?:para )?suscriptores",
    re.IGNORECASE,
)


def obstacle_in(texts: Iterable[str]) -> str | None:
    """What stands in the way, if one of these headlines says so."""
    found = (why for text in texts for why, words in OBSTACLES.items() if words.search(text))
    return next(found, None)


def own_headlines(headlines: Headlines) -> list[str]:
    """What the page calls itself, as against the heading of a box on it."""
    return [headlines.title, *headlines.h1[:1]]


def is_behind_gate(lines_above: Sequence[Line], title: str) -> bool:
    """Whether a wall or an error stands in place of the list's title, or of its introduction."""
    opening = title[:25].casefold()
    titled = [at for at, line in enumerate(lines_above) if opening in line.text.casefold()]
    if titled:
        introduction = " ".join(line.text for line in lines_above[titled[-1] + 1 :])
        notice = NOT_FOUND.search(introduction) or ASKS_CONSENT.search(introduction)
        is_topic = NOT_FOUND.search(title) or "404" in title or GATE.search(title)
        return bool(notice) and len(introduction) <= MAX_NOTICE_CHARS and not is_topic
    headings = [line for line in lines_above if line.block.heading]
    highest = min((line.block.heading for line in headings), default=0)
    tops = [GATE.search(line.text) for line in headings if line.block.heading == highest]
    # A list of privacy tools may have a headline of its own that says so.
    return bool(tops) and all(
        words and words[0].casefold() not in title.casefold() for words in tops
    )


def ends_at_paywall(lines_below: Sequence[Line]) -> bool:
    notices = (line for line in lines_below if len(line.text) <= MAX_NOTICE_CHARS)
    return any(line.block.visible and PAYWALL.search(line.text) for line in notices)
