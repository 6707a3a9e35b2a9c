"""Adds accounts as Django made them before allauth, with an open session."""

import json
import os
from pathlib import Path

from tests.portal.helpers import seed
from tests.portal.helpers.running import PASSWORD
from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config
from topkcrawl.extraction.knowledge.areas import find_areas

OTHER_PASSWORD = " spaces at both ends "
ACCOUNTS = [
    ("bare", "", PASSWORD),
    ("Maya", "maya.rao@example.com", PASSWORD),
    ("Sam", "", PASSWORD),
    ("sam", "", OTHER_PASSWORD),
    ("husband", "home@example.com", PASSWORD),
    ("wife", "home@example.com", OTHER_PASSWORD),
    ("Élodie", "", PASSWORD),
    ("mailed", "mailed@example.com", PASSWORD),
    ("keeper", "", PASSWORD),
    ("remover", "", PASSWORD),
]


def main():
    from django.contrib.auth.hashers import make_password
    from django.contrib.auth.models import User
    from django.contrib.sessions.backends.db import SessionStore
    from django.core.management import call_command

    from topkcrawl.local.clients.registry import add_client
    from topkcrawl.portal.models import Registration

    call_command("migrate", "portal", "0003", verbosity=0, skip_checks=True)
    hashes = {password: make_password(password) for password in (PASSWORD, OTHER_PASSWORD)}
    users = {
        name: User.objects.create(username=name, email=email, password=hashes[password])
        for name, email, password in ACCOUNTS
    }
    lyon = find_areas("Lyon")[0]
    for name in ("keeper", "remover"):
        for title, trusted in ((f"{name} Gazette", True), (f"{name} Draft", False)):
            url = "http://127.0.0.1:9/" if trusted else "https://example.com/"
            client = add_client(title, "news", lyon, [url + name], trusted=trusted)
            Registration.objects.create(client=client, owner=users[name])
    bare, session = users["bare"], SessionStore()
    session["_auth_user_id"] = str(bare.pk)
    session["_auth_user_backend"] = "django.contrib.auth.backends.ModelBackend"
    session["_auth_user_hash"] = bare.get_session_auth_hash()
    session["area"] = lyon.id
    session.create()
    handed_out = {"session": session.session_key}
    Path(os.environ["TOPK_DATA_DIR"], "handed_out.json").write_text(json.dumps(handed_out))


if __name__ == "__main__":
    with opened_portal(Config.from_environment()):
        seed.main()
        main()
