"""TLS, credentials and unreachable clusters, through a proxy in front of the real one."""

import hashlib
import os
import ssl
from base64 import b64encode

import pytest
import trustme
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from termdex.errors import InputError, StoreError, UnavailableError
from termdex.store import open_store
from termdex.store.cluster.address import without_secrets
from termdex.store.query import Query
from tests.cluster.helpers import put, tag
from tests.commands import termdex
from tests.proxy import Proxy
from tests.servers import free_port


def round_trip(url, index):
    with open_store(url, index, create=True) as store:
        store.write([put("a")], tag)
        store.commit()
        assert [hit.id for hit in store.search(Query(text="graphene")).hits] == ["a"]
        assert [paper.id for paper in store.scan(Query())] == ["a"]
        return store.status()


def asking_for(authorization):
    return lambda request: request.headers["authorization"] == authorization


def test_tls_is_verified(opensearch_url, index_name, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with Proxy(opensearch_url, tls=context) as proxy:
        with pytest.raises(StoreError, match="TERMDEX_CA_FILE"):
            open_store(proxy.url, index_name)
        assert not proxy.requests
        monkeypatch.setenv("TERMDEX_RETRY_SECONDS", "0.2")
        with pytest.raises(StoreError, match="Is it https"):
            open_store(proxy.url.replace("https", "http"), index_name)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("TERMDEX_CA_FILE", str(tmp_path / "ca.pem"))
        round_trip(proxy.url, index_name)
        with pytest.raises(StoreError, match=r"(?i)hostname"):
            open_store(proxy.url.replace("127.0.0.1", "localhost"), index_name)


def test_basic_auth_from_the_url_or_variables(opensearch_url, index_name, monkeypatch):
    with Proxy(opensearch_url, admits=asking_for("Basic " + b64encode("ada:p@ss/é".encode()).decode())) as proxy:
        assert round_trip(proxy.url.replace("//", "//ada:p%40ss%2F%C3%A9@"), index_name)["location"] == proxy.url
        monkeypatch.setenv("TERMDEX_USERNAME", "ada")
        monkeypatch.setenv("TERMDEX_PASSWORD", "p@ss/é")
        round_trip(proxy.url, index_name)


@pytest.mark.parametrize("key", ["id:secret", b64encode(b"id:secret").decode()])
def test_api_key(opensearch_url, index_name, monkeypatch, key):
    monkeypatch.setenv("TERMDEX_API_KEY", key)
    with Proxy(opensearch_url, admits=asking_for("ApiKey aWQ6c2VjcmV0")) as proxy:
        round_trip(proxy.url, index_name)


def test_aws_signatures_cover_what_is_sent(opensearch_url, index_name, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "MADEUPKEY")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("TERMDEX_AWS_REGION", "eu-west-1")
    signer = SigV4Auth(Credentials("MADEUPKEY", "made-up-secret"), "es", "eu-west-1")

    def is_signed(request):
        headers = {name: value for name, value in request.headers.items() if name.lower().startswith("x-amz")}
        again = AWSRequest(request.method, f"http://{request.headers['host']}{request.path}", headers)
        again.context["timestamp"] = request.headers["x-amz-date"]
        signature = signer.signature(signer.string_to_sign(again, signer.canonical_request(again)), again)
        same_body = request.headers["x-amz-content-sha256"] == hashlib.sha256(request.body).hexdigest()
        return same_body and request.headers["authorization"].endswith(f"Signature={signature}")

    with Proxy(opensearch_url, admits=is_signed) as proxy:
        round_trip(proxy.url, index_name)


def test_wrong_credentials_are_one_line_without_the_secret(opensearch_url):
    with Proxy(opensearch_url, admits=lambda request: False) as proxy:
        done = termdex("attach", "papers", "--store", proxy.url.replace("//", "//ada:hunter2@"))
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "did not accept the credentials" in done.stderr
    assert "hunter2" not in done.stderr
    assert len(proxy.requests) == 1


def test_an_unreachable_cluster_is_one_line_at_once():
    url = f"http://ada:hunter2@127.0.0.1:{free_port()}"
    done = termdex("attach", "papers", env={**os.environ, "TERMDEX_STORE": url, "TERMDEX_RETRY_SECONDS": "3600"})
    assert done.stderr.startswith(f"termdex: Cannot reach the cluster at {without_secrets(url)}")
    assert done.stderr.count("\n") == 1
    with pytest.raises(UnavailableError):
        open_store(url)


@pytest.mark.parametrize("password", ["hun/ter2", "hun#ter2", "12/ter2", "hun?ter2", "[hun]ter2"])
def test_a_password_that_breaks_the_url_is_not_shown(password):
    with pytest.raises(InputError) as raised:
        open_store(f"http://ada:{password}@127.0.0.1:{free_port()}")
    assert "ter2" not in str(raised.value)


@pytest.mark.parametrize("name", ["", "a*", "a,b", "_all", "../x", "a b", "-a"])
def test_a_name_cannot_reach_other_indexes(proxy, name):
    with pytest.raises(InputError):
        open_store(proxy.url, name, create=True)
    assert not proxy.requests


@pytest.mark.parametrize("page", [b"<html>", b'{"hello": "world"}', b"[]"])
def test_a_server_that_is_no_cluster(proxy, page):
    proxy.forward = lambda request: (200, page)
    with pytest.raises(StoreError, match="does not answer as OpenSearch"):
        open_store(proxy.url, create=True)
