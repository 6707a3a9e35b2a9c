"""Django's settings for the portal, from the TOPK_ ones."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.management.utils import get_random_secret_key
from filelock import FileLock

from topkcrawl.config import SMTP_PORTS, Config
from topkcrawl.files.private import private_file
from topkcrawl.store.database import APPS

CONTRIB_APPS = ("auth", "contenttypes", "sessions", "messages")
PASSWORD_CHECKS = ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
ALLAUTH = {
    "ACCOUNT_ADAPTER": "topkcrawl.portal.accounts.adapter.Adapter",
    "ACCOUNT_LOGIN_METHODS": {"username", "email"},
    "ACCOUNT_SIGNUP_FIELDS": ["username*", "email", "password1*", "password2*"],
    "ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS": False,
    "ACCOUNT_SESSION_REMEMBER": False,
    "ACCOUNT_CHANGE_EMAIL": True,
    "ACCOUNT_EMAIL_SUBJECT_PREFIX": "",
    "ACCOUNT_EMAIL_VERIFICATION": "none",  # the portal sends the link, to tell of a failure
    "ACCOUNT_PREVENT_ENUMERATION": "strict",  # sign-up does not tell whose address is known
    "ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS": False,
    "ACCOUNT_RATE_LIMITS": {
        "login": None,  # only failures count
        "login_failed": "30/15m/ip,50/15m/key",  # loose, so that a stranger cannot easily lock one
        "login_failed_here": "5/15m/key",  # ours: one name from one network address
        "signup": "20/15m/ip",
        "reset_form": "5/15m/ip",  # ours: counted before the mail server is asked
        "reset_password": "5/15m/key",
        "change_password": "10/15m/user",
        "reauthenticate": "10/15m/user",
        "confirm_email": "5/15m/key,20/15m/ip",
    },
    "AUTHENTICATION_BACKENDS": [
        # The exact spelling first, since older accounts may differ only in their letter case.
        "django.contrib.auth.backends.ModelBackend",
        "allauth.account.auth_backends.AuthenticationBackend",
    ],
    # The rate limits count in the store, so that all processes share them.
    "CACHES": {
        "default": {
            "BACKEND": "django.core.cache.backends.db.DatabaseCache",
            "LOCATION": "portal_cacheentry",
            "OPTIONS": {"MAX_ENTRIES": 50_000},
        }
    },
}


def portal_settings(config: Config, host: str = "127.0.0.1") -> dict[str, Any]:
    public = urlsplit(config.public_url or "")
    is_secure = public.scheme == "https"
    own = {
        "TOPK": config,
        "INSTALLED_APPS": [
            *APPS,
            *(f"django.contrib.{app}" for app in CONTRIB_APPS),
            "topkcrawl.portal",  # before allauth, whose templates it replaces
            "allauth",
            "allauth.account",
        ],
        "SECRET_KEY": _secret_key(config.data_folder()),
        "ALLOWED_HOSTS": ["localhost", "127.0.0.1", "[::1]", host, public.hostname or host],
        "CSRF_TRUSTED_ORIGINS": [config.public_url] if config.public_url else [],
        "CSRF_FAILURE_VIEW": "topkcrawl.portal.errors.csrf_failure",
        "CSRF_COOKIE_SECURE": is_secure,
        "SESSION_COOKIE_SECURE": is_secure,
        "SESSION_EXPIRE_AT_BROWSER_CLOSE": True,
        "ROOT_URLCONF": "topkcrawl.portal.urls",
        "LOGIN_URL": "account_login",
        "LOGIN_REDIRECT_URL": "front",
        "LOGOUT_REDIRECT_URL": "front",
        "AUTH_PASSWORD_VALIDATORS": [
            {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
            for name in PASSWORD_CHECKS
        ],
        "MIDDLEWARE": [
            "django.middleware.security.SecurityMiddleware",
            "topkcrawl.portal.double_submit.DoubleSubmitMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "allauth.account.middleware.AccountMiddleware",
            "topkcrawl.portal.middleware.protect",
        ],
        "TEMPLATES": [
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {
                    "builtins": ["topkcrawl.portal.filters"],
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                        "topkcrawl.portal.middleware.frame",
                    ],
                },
            }
        ],
    }
    return own | ALLAUTH | _mail(config)


def _secret_key(folder: Path) -> str:
    """The key that signs sessions and links. It is generated on first use."""
    path = private_file(folder / "secret_key")
    with FileLock(f"{path}.lock"):
        if not path.read_text().strip():
            path.write_text(get_random_secret_key())
        return path.read_text().strip()


def _mail(config: Config) -> dict[str, Any]:
    if not config.smtp_url:
        return {"EMAIL_BACKEND": "django.core.mail.backends.console.EmailBackend"}
    server = urlsplit(config.smtp_url)
    return {
        "EMAIL_HOST": server.hostname,
        "EMAIL_PORT": server.port or SMTP_PORTS[server.scheme],
        "EMAIL_HOST_USER": unquote(server.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(server.password or ""),
        "EMAIL_USE_TLS": server.scheme == "smtp+tls",
        "EMAIL_USE_SSL": server.scheme == "smtps",
        "EMAIL_TIMEOUT": 15,
        "DEFAULT_FROM_EMAIL": config.mail_from,
    }
