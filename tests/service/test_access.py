import httpx
import pytest

from termdex.errors import InputError
from termdex.service.access import Access
from tests.service.conftest import TOKEN

READING = ["/search", "/terms", "/term?term=macula", "/suggest?prefix=m", "/paper?id=screening", "/export", "/status"]
THE_REST = [("POST", "/tag"), ("POST", "/papers"), ("POST", "/uploads"), ("GET", "/jobs/1"), ("GET", "/metrics")]
EVERYTHING = [("GET", path) for path in READING] + THE_REST


def statuses(service, requests, headers):
    with httpx.Client(base_url=service.url, headers=headers, trust_env=False) as client:
        return {client.request(method, path).status_code for method, path in requests}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example:8000"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_site_can_neither_read_nor_write(storeless, headers):
    assert statuses(storeless, EVERYTHING, headers) == {403}


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "[::1]:8000", "127.0.0.2:1"])
def test_every_name_of_loopback_is_served(storeless, host):
    assert statuses(storeless, [("GET", "/search")], {"Host": host, "Origin": f"http://{host}"}) == {200}


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data", ""])
def test_what_a_form_can_post_is_refused(storeless, kind):
    assert statuses(storeless, THE_REST[:3], {"Content-Type": kind}) == {415}


@pytest.mark.parametrize("given", ["", "Bearer wrong", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é".encode()])
def test_with_a_token_all_but_health_and_the_page_need_it(guarded, given):
    assert statuses(guarded, EVERYTHING, {"Authorization": given}) == {401}
    assert statuses(guarded, [("GET", "/health"), ("GET", "/")], {"Authorization": given}) == {200}


def test_the_token_opens_everything_under_any_name_and_is_never_logged(guarded):
    headers = {"Authorization": f"Bearer {TOKEN}", "Host": "termdex.example"}
    assert not statuses(guarded, EVERYTHING, headers) & {401, 403}
    assert TOKEN not in guarded.log


def test_public_search_opens_search_alone(public):
    assert statuses(public, [("GET", path) for path in READING], {}) == {200}
    assert statuses(public, THE_REST, {}) == {401}


@pytest.mark.parametrize(
    "settings",
    [{"host": "0.0.0.0"}, {"host": "::"}, {"host": ""}, {"host": "0"}, {"public_search": True}, {"token": " "}],
    ids=str,
)
def test_unsafe_settings_are_refused(settings):
    with pytest.raises(InputError, match="token"):
        Access(**settings)


def test_answers_forbid_foreign_scripts_and_frames(storeless):
    for path in ("/", "/docs", "/search", "/page/js/main.js", "/nothing"):
        policy = storeless.http.get(path).headers["Content-Security-Policy"]
        assert "script-src 'self';" in policy
        assert "frame-ancestors 'none'" in policy
