#!/bin/sh
# Makes sure that there is a browser: one already here, else Playwright's, else Debian's.
# Usage: install-browser.sh PYTHON
python=$1

has_browser() {
    problem=$("$python" -m topkcrawl.rendering.check 2>&1)
    case $? in
        0) [ -z "$problem" ] || echo "$problem" >&2; return 0 ;;  # it may lack its sandbox
        3) return 1 ;;
        *) echo "$problem" >&2; exit 1 ;;  # no install would mend this
    esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has_browser && exit 0

echo "Installing Playwright's Chromium" >&2
"$python" -m playwright install chromium >/dev/null 2>&1 && has_browser && exit 0

if command -v apt-get >/dev/null; then
    echo "That one cannot be had or does not start: installing the system's chromium" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium-headless-shell >/dev/null
    has_browser && exit 0
    # Playwright's comes first where both are present, and may only lack system libraries.
    "$python" -m playwright install-deps chromium >/dev/null
fi
has_browser && exit 0
echo "$problem" >&2
exit 1
