import json
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from termdex.ingest.cleaning import clean
from termdex.tagging.keys import term_key
from tests.commands import EXAMPLES, json_lines, termdex
from tests.plugin.conftest import THREADS, TOKEN
from tests.plugin.site import bulk
from tests.worker.site import until

UNTAGGED = {"tagged_with": "untagged"}
PAPER = {"title": "Convolutional neural networks", "abstract": "We study diabetic retinopathy.", "language": "en"}


def mentioned(source, key, **texts):
    (term,) = (term for term in source["termdex"]["terms"] if term["key"] == key)
    return [(source | texts)[mention["field"]][mention["start"] : mention["end"]] for mention in term["mentions"]]


def test_bulk_gets_the_terms_of_the_tag_command(index, service):
    papers = json_lines(EXAMPLES.read_text(encoding="utf-8"))
    expected = json_lines(termdex("tag", EXAMPLES, "--rules", service.rules).stdout)
    for stored, written, paper in zip(index().write(*papers), papers, expected, strict=True):
        tags = stored.pop("termdex")
        assert stored == written
        assert (tags["keys"], tags["tagged_with"]) == ([term["key"] for term in paper["terms"]], paper["tagged_with"])
        if (paper["title"], paper["abstract"]) == (written.get("title", ""), written.get("abstract", "")):
            assert tags["terms"] == paper["terms"]


def test_offsets_point_into_the_text_as_written(index):
    abstract = (
        "<p>𝒳 😀 &amp; {{title}} $x^{{2}}$ {{#a}}:  diabetic retinopathy and <i>convolutional neural networks</i>.</p>"
    )
    (stored,) = index().write({"abstract": abstract, "language": "en"})
    assert stored["abstract"] == abstract
    for written in ("diabetic retinopathy", "convolutional neural networks"):
        assert mentioned(stored, term_key(clean(written), "en")) == [written]


def test_fields_can_be_dotted_arrays_and_only_they_are_sent(index, link):
    options = {"title_field": "dc.title", "abstract_field": ["parts.text", "a.b"], "language_field": "dc.language"}
    document = {
        "dc": {"title": ["Eyes"], "language": "en", "secret": 1},
        "parts": [{"text": "One.", "secret": 1}, {"text": None}, {"text": "Diabetic retinopathy."}],
        "a.b": "Convolutional neural networks",
        "secret": 1,
    }
    (stored,) = index(options | {"target_field": "found.by"}).write(document)
    stored["termdex"] = stored["found"]["by"]
    joined = "One.\n\nDiabetic retinopathy.\n\nConvolutional neural networks"
    assert mentioned(stored, "diabetic retinopathy", abstract=joined) == ["Diabetic retinopathy"]
    assert mentioned(stored, "convolutional neural network", abstract=joined) == [document["a.b"]]
    assert not any(b"secret" in request.body for request in link.requests)


@pytest.mark.parametrize(("mapped", "field"), [(True, "termdex.keys"), (False, "termdex.keys.keyword")])
def test_keys_make_a_facet(index, mapped, field):
    papers = index(mapped=mapped)
    papers.write(PAPER, {"title": "A convolutional neural network"}, {"title": "", "abstract": None})
    assert papers.facet(field)["convolutional neural network"] == 2


def test_a_document_with_no_text_passes_unless_told_otherwise(index):
    assert index().write({"year": 2020, "termdex": {"keys": ["old"]}}) == [{"year": 2020}]
    refused, titled = index({"ignore_missing": False}).write({"abstract": None}, {"title": PAPER["title"]})
    assert "none of the fields [title, abstract]" in refused["reason"]
    assert titled["termdex"]["keys"]
    handled = {"ignore_missing": False, "on_failure": [{"set": {"field": "failed", "value": True}}]}
    assert index(handled).write({}) == [{"failed": True}]


def test_documents_travel_in_batches_even_under_a_condition(index, link):
    stored = index({"if": "ctx.n % 2 == 0"}).write(*(PAPER | {"n": n} for n in range(600)))
    assert ["termdex" in source for source in stored] == [True, False] * 300
    assert len(link.requests) < 75


@pytest.mark.parametrize(
    "options",
    [{"url": "http://127.0.0.1:1"}, {"title_field": 1}, {"target_field": "title"}, {"on_unavailable": "drop"}],
)
def test_a_wrong_option_is_refused(index, options):
    with pytest.raises(httpx.HTTPStatusError) as refusal:
        index(options)
    assert next(iter(options)) in refusal.value.response.text


@pytest.mark.parametrize("fault", [503, "drop"])
def test_a_passing_fault_is_retried(index, link, fault):
    link.fail(fault, times=2, when="/tag")
    assert index().write(PAPER)[0]["termdex"]["keys"]


def test_a_document_that_the_service_refuses_spares_its_batch(index):
    documents = [PAPER] * 20 + [{"title": "x " * (9 << 20)}] + [PAPER] * 20
    papers = index()
    papers.call("PUT", f"/{papers.name}/_mapping", {"properties": {"title": {"type": "text", "index": False}}})
    assert [source["termdex"] == UNTAGGED for source in papers.write(*documents)] == [False] * 20 + [True] + [
        False
    ] * 20


@pytest.mark.parametrize("mapped", [True, False])
def test_an_outage_loses_nothing_and_retag_fills_in(index, link, service, mapped):
    papers = index(mapped=mapped)
    (tagged,) = papers.write(PAPER)
    link.fail("drop", when="/")
    assert papers.write(*[tagged] * 100) == [PAPER | {"termdex": UNTAGGED}] * 100
    assert "termdex service" in index({"on_unavailable": "fail"}).write(PAPER)[0]["reason"]
    link.heal()
    assert papers.write(PAPER) == [tagged]
    assert termdex("attach", papers.name, "--store", papers.url).returncode == 0
    assert termdex("retag", "--index", papers.name, "--store", papers.url, "--rules", service.rules).returncode == 0
    assert papers.read(100) == [tagged] * 100


def test_a_hung_service_holds_no_write_thread_and_gets_few_requests(index, link, service):
    papers, plain = index(), index({"if": "false"})
    service.process.send_signal(signal.SIGSTOP)
    try:
        with ThreadPoolExecutor(8) as clients:
            writes = [clients.submit(bulk, papers.url, papers.name, [PAPER] * 100) for _ in range(8)]
            until(lambda: len(link.requests) >= THREADS)
            assert plain.write(PAPER) == [PAPER]
            assert not any(write.done() for write in writes)
            assert not any("error" in outcome for write in writes for outcome in write.result())
    finally:
        service.process.send_signal(signal.SIGCONT)
    assert [request.path for request in link.requests].count("/tag") == THREADS
    assert papers.read(100) == [PAPER | {"termdex": UNTAGGED}] * 100


def test_the_token_can_be_changed_without_a_restart_and_stays_secret(index, node):
    papers = index({"on_unavailable": "fail"})
    outcomes = []
    for token in ("the-wrong-token", TOKEN):
        node.add_secret("termdex.service.token", token)
        papers.call("POST", "/_nodes/reload_secure_settings")
        outcomes += papers.write(PAPER)
    assert "401" in outcomes[0]["reason"]
    assert outcomes[1]["termdex"]["keys"]
    assert TOKEN not in node.log.read_text() + json.dumps(papers.call("GET", "/_nodes/settings"))


def test_attach_sets_the_processor_up_behind_the_owners_pipeline(index):
    papers = index(mapped=False)
    papers.call("PUT", f"/_ingest/pipeline/{papers.name}", {"processors": [{"set": {"field": "seen", "value": True}}]})
    papers.call("PUT", f"/{papers.name}/_settings", {"final_pipeline": papers.name})
    where = (papers.name, "--store", papers.url)
    assert termdex("attach", *where, "--pipeline", "--abstract-field", "dc.text").returncode == 0
    documents = [{"dc": {"text": "We study diabetic retinopathy."}}] * 3
    assert all(source["seen"] for source in papers.write(*documents))
    assert papers.facet("termdex.keys")["diabetic retinopathy"] == 3
    assert termdex("detach", *where).returncode == 0
    assert papers.read(3) == papers.write(*documents) == [documents[0] | {"seen": True}] * 3
