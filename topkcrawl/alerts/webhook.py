"""Posts an alert's news as JSON to a plain http or https address, signed with a secret."""

import hmac
import json
from datetime import UTC, datetime

import requests

from topkcrawl.records import Json, timestamp

SIGNATURE_HEADER = "X-Topkcrawl-Signature"


def post(url: str, secret: str, news: Json, seconds: float) -> str:
    """Returns why it was not delivered, or "". The words hold no part of the address."""
    body = json.dumps(news | {"sent_at": timestamp(datetime.now(UTC))}).encode()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "topkcrawl",
        SIGNATURE_HEADER: f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}",
    }
    try:  # as a stream, so that the answer's body is never read
        with requests.post(
            url, body, headers=headers, timeout=seconds, allow_redirects=False, stream=True
        ) as answer:
            status = answer.status_code
    except requests.Timeout:
        return "no answer in time"
    except requests.exceptions.SSLError:
        return "no secure connection could be made; check its certificate"
    except requests.RequestException:
        return "the server could not be reached"
    return "" if 200 <= status < 300 else f"the server refused it, error={status}"
