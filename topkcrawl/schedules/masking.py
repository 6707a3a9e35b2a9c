"""Keeps passwords and keys out of what is shown of schedules and runs."""

import re

SECRET_SETTING = re.compile("PASS|SECRET|TOKEN|_KEY|HEADERS")


def masked(text: str) -> str:
    """Without the credentials of any URL in it."""
    return re.sub(r"(?<=://)[^/\s]*@", "***@", text)


def masked_settings(settings: dict[str, str]) -> dict[str, str]:
    return {
        name: "***" if SECRET_SETTING.search(name) else masked(value)
        for name, value in settings.items()
    }
