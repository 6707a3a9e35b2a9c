"""A watched list, a schedule without an alert, and accounts from before names ignored case."""

from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config


def fill():
    from django.contrib.auth.models import User

    from topkcrawl.portal.operator.previews.watching import watch

    watch("https://example.com/trees", "Bäume", 3600, "UTC", "json://example.com/hook")
    watch("https://example.com/elms", "Elms", 3600, "UTC", "")
    watch("https://example.com/pune", "❤️ पुणे की नदियाँ!", 3600, "UTC", "json://example.com/hook")
    for name in ("Maya", "Zoë", "Sam", "SAM"):
        User.objects.create(username=name)


if __name__ == "__main__":
    with opened_portal(Config.from_environment()):
        fill()
