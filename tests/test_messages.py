import pytest

from topkcrawl.messages import masked, masked_settings, without_password


@pytest.mark.parametrize("password", ["sécret", "two words", "a@b", "a:b"])
def test_a_password_is_hidden_whatever_it_holds(password):
    url = f"ftp://me:{password}@host/@lists"
    assert masked(f"{url} failed") == "ftp://***@host/@lists failed"
    assert without_password(url) == "ftp://host/@lists"


def test_an_at_sign_in_a_path_is_no_password():
    assert masked(url := "https://host:8000/@me/best") == without_password(url) == url


@pytest.mark.parametrize("url", ["redis:/me:secret@host", "redis://me:a/secret@host"])
def test_a_malformed_url_keeps_its_secret(url):
    assert "secret" not in masked(url, is_malformed=True)


def test_settings_are_masked_by_name_and_by_value():
    settings = {"FTP_PASSWORD": "a", "URL": "postgresql://host/db?password=a&x=1", "DELAY": "2"}
    shown = {"FTP_PASSWORD": "***", "URL": "postgresql://host/db?password=***&x=1", "DELAY": "2"}
    assert masked_settings(settings) == shown
