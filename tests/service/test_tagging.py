import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psutil
import pytest

from termdex.service.bodies import MAX_BATCH, MAX_BODY_BYTES, MAX_WAITING_BYTES
from tests.commands import EXAMPLES, json_lines, short_papers, termdex
from tests.worker.site import until

JSON = {"Content-Type": "application/json"}
PAPERS = json_lines(EXAMPLES.read_text(encoding="utf-8"))


def tag(service, body):
    return service.http.post("/tag", json=body).raise_for_status().json()


def test_it_gives_what_the_command_gives_alone_and_in_a_batch(storeless):
    expected = json_lines(termdex("tag", EXAMPLES).stdout)
    assert any(paper["terms"] for paper in expected)
    assert tag(storeless, PAPERS) == expected
    assert tag(storeless, PAPERS[3]) == expected[3]
    assert tag(storeless, []) == []


def test_documents_get_offsets_into_their_own_text(storeless):
    raw = f"<p>🧠 {{{{x}}}} {PAPERS[0]['abstract']}</p>"
    body = {"fields": {"abstract": "dc.summary"}, "documents": [{"dc": [{"summary": raw}]}, {}]}
    tagged, empty = tag(storeless, body)["documents"]
    assert tagged["keys"] == [term["key"] for term in tagged["terms"]] != []
    for term in tagged["terms"]:
        assert term["label"].lower() in [raw[place["start"] : place["end"]].lower() for place in term["mentions"]]
    assert (empty["keys"], empty["tagged_with"]) == ([], tagged["tagged_with"])


def test_a_byte_order_mark_is_ignored(storeless):
    response = storeless.http.post("/tag", content=json.dumps(PAPERS[0]).encode("utf-8-sig"), headers=JSON)
    assert response.json() == tag(storeless, PAPERS[0])


def nested(depth):
    return "[" * depth + "]" * depth


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("{", 422, "JSON"),
        ("", 422, "JSON"),
        ('"text"', 422, "object"),
        ('[ {"title": "a"}, 1]', 422, "paper 2"),
        (b'{"title": "\xff"}', 422, "JSON"),
        ('{"title": "\\ud800"}', 422, "JSON"),
        ('{"year": 2020}', 422, "title"),
        (json.dumps([*short_papers(70), {}]), 422, "paper 71"),
        ('{"fields": {"title": 1}, "documents": []}', 422, "title"),
        (f'{{"title": "a", "deep": {nested(200)}}}', 422, "nested"),
        (f'{{"fields": {{}}, "documents": [{{"title": {nested(200)}}}]}}', 422, "nested"),
        (nested(100_000), 422, "nested"),
        (json.dumps(short_papers(MAX_BATCH + 1)), 422, "1,000"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_body_is_told_why(storeless, body, status, words):
    response = storeless.http.post("/tag", content=body, headers=JSON)
    assert response.status_code == status
    assert words in response.json()["detail"]


def announce(service, size):
    """A connection that has promised a body and sent none of it."""
    connection = http.client.HTTPConnection(service.url.removeprefix("http://"), timeout=60)
    connection.request("POST", "/tag", headers=JSON | {"Content-Length": str(size)})
    return closing(connection)


def test_a_body_over_the_limit_is_refused_unread_or_chunked(storeless):
    with announce(storeless, MAX_BODY_BYTES + 1) as connection:
        assert connection.getresponse().status == 413
    parts = iter([b" " * MAX_BODY_BYTES, b"[]"])
    assert storeless.http.post("/tag", content=parts, headers=JSON).status_code == 413


def test_waiting_work_is_bounded_and_searches_go_on(storeless):
    with ExitStack() as waiting:
        # One of these may meet the small request in the backlog and be refused itself, so there are some to spare.
        for _ in range(3 * MAX_WAITING_BYTES // MAX_BODY_BYTES):
            waiting.enter_context(announce(storeless, MAX_BODY_BYTES))
            if retry_after := storeless.http.post("/tag", json=[]).headers.get("Retry-After"):
                break
        assert retry_after
        assert storeless.get("/search")["total"] == 0
    until(lambda: storeless.http.post("/tag", json=[]).status_code == 200)


def test_stuck_then_killed_processes_hold_up_no_search_and_lose_no_request(storeless):
    expected = tag(storeless, PAPERS)
    children = psutil.Process(storeless.process.pid).children()
    assert children
    for child in children:
        child.suspend()
    with ThreadPoolExecutor() as threads:
        tagging = threads.submit(tag, storeless, PAPERS)
        try:
            for _ in range(20):
                storeless.get("/search")
            assert not tagging.done()
        finally:
            for child in children:
                child.kill()
        assert tagging.result() == expected
