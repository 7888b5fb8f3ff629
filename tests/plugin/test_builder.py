import pytest

from tests.commands import termdex


@pytest.mark.parametrize(
    ("jar", "url", "message"),
    [
        ("other.jar", "http://127.0.0.1:8000", "is no OpenSearch installation"),
        ("elasticsearch-9.0.0.jar", "http://127.0.0.1:8000", "use `termdex attach`"),
        ("opensearch-3.5.0.jar", "http://127.0.0.1:8000", "set OPENSEARCH_JAVA_HOME"),
        ("opensearch-3.5.0.jar", "127.0.0.1:8000", "must look like http://host:8000"),
        ("opensearch-3.5.0.jar", "http://user:hunter2@127.0.0.1:8000", "keystore"),
    ],
)
def test_what_cannot_be_built_is_explained(tmp_path, jar, url, message):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / jar).touch()
    done = termdex("plugin", "--opensearch-home", tmp_path, "--service-url", url, cwd=tmp_path, env={"PATH": ""})
    assert done.returncode == 1
    assert message in done.stderr
    assert "hunter2" not in done.stderr
    assert not (tmp_path / "termdex.zip").exists()
