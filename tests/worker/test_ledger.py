import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termdex.errors import InputError, UnavailableError
from termdex.ingest.summary import Summary
from termdex.worker import ledger as ledger_module
from termdex.worker.broker import Broker
from termdex.worker.ledger import Lane, Ledger
from tests.servers import free_port

LANE = Lane("index", "model.rules")


def fresh(redis_url):
    return Ledger(Broker(redis_url, uuid.uuid4().hex))


def test_a_held_batch_goes_only_to_the_same_message_again(redis_url):
    ledger = fresh(redis_url)
    ledger.add(LANE, "job:0", b"[]", 1)
    first = ledger.claim(LANE, "job:0", "message")
    assert not first.notes
    assert ledger.claim(LANE, "job:0", "duplicate") is None
    assert ledger.claim(Lane("index", "other"), "job:0", "message") is None
    second = ledger.claim(LANE, "job:0", "message")
    assert second.notes
    assert (ledger.hold(first), ledger.hold(second)) == (False, True)


def test_a_batch_whose_message_was_lost_falls_due_once(redis_url, monkeypatch):
    ledger = fresh(redis_url)
    with monkeypatch.context() as patch:
        patch.setattr(ledger_module, "LEASE", 0)
        ledger.add(LANE, "job:0", b"[]", 1)
    ledger.add(LANE, "job:1", b"[]", 1)
    assert (ledger.overdue(LANE), ledger.overdue(LANE)) == (["job:0"], [])


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["claim", "release", "finish", "sweep"]), st.integers(0, 2), st.booleans())))
def test_each_batch_counts_once_in_any_order_of_events(redis_url, events):
    ledger = fresh(redis_url)
    for number in (0, 1, 2, 1):
        ledger.add(LANE, f"job:{number}", b"[]", 10)
    claims, finished = [], set()
    for event, number, same in events:
        if event == "claim" and (claim := ledger.claim(LANE, f"job:{number}", str(same))):
            claims.append(claim)
        elif event == "sweep":
            ledger.overdue(LANE)
        elif event == "release" and claims:
            ledger.release(claims[number % len(claims)], "away")
        elif event == "finish" and claims:
            claim = claims[number % len(claims)]
            assert ledger.finish(claim, 10, Summary(added=10), []) == (claim.batch not in finished)
            finished.add(claim.batch)
    assert ledger.totals().get("added", 0) == 10 * len(finished)
    assert ledger.papers().get(LANE, 0) == 30 - 10 * len(finished)
    assert ledger.outcomes("job", ["job:0", "job:1", "job:2"]).keys() == finished


@pytest.mark.parametrize(
    "url", ["redis://:hunter/2@127.0.0.1", "amqp://a:hunter@127.0.0.1", "redis://:hunter@127.0.0.1:x"]
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(InputError) as refusal:
        Broker(url, "index")
    assert "hunter" not in str(refusal.value)


def test_an_unreachable_redis_is_named_without_its_password():
    port = free_port()
    with pytest.raises(UnavailableError, match=f"at redis://127.0.0.1:{port}/0") as refusal:
        Broker(f"redis://:hunter@127.0.0.1:{port}/0", "index", patience=300).call("PING")
    assert "hunter" not in str(refusal.value)
