"""Where a cluster is and how to sign in to it: its URL and the TERMDEX_* variables."""

import os
import re
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from termdex.errors import InputError


def without_secrets(url: str) -> str:
    """The URL as it may be shown. Cuts up to the last `@`, since people leave `/` and `@` unescaped in passwords."""
    return re.sub(r"(?s)(?<=://).*@", "", url).partition("?")[0]


def connection_options(url: str) -> dict[str, Any]:
    """The arguments of an opensearch-py connection to this cluster."""
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        if not parts.hostname or "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
    except ValueError:
        raise InputError(
            f"{without_secrets(url)} is not a usable URL. Percent-encode the password, or set TERMDEX_PASSWORD."
        ) from None
    options: dict[str, Any] = {
        "host": parts.hostname,
        "port": port,
        "url_prefix": parts.path.strip("/"),
        "use_ssl": parts.scheme == "https",
    }
    if ca_file := os.environ.get("TERMDEX_CA_FILE"):
        if not Path(ca_file).is_file():
            raise InputError(f"TERMDEX_CA_FILE names {ca_file}, which is not a file.")
        options["ca_certs"] = ca_file
    if username := unquote(parts.username or "") or os.environ.get("TERMDEX_USERNAME"):
        password = unquote(parts.password or "") or os.environ.get("TERMDEX_PASSWORD", "")
        options["headers"] = {"authorization": f"Basic {_base64(f'{username}:{password}')}"}
    elif key := os.environ.get("TERMDEX_API_KEY", "").strip():
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError("TERMDEX_API_KEY holds a space, a line break or a letter that no key has.")
        options["headers"] = {"authorization": f"ApiKey {_base64(key) if ':' in key else key}"}
    elif region := os.environ.get("TERMDEX_AWS_REGION"):
        options["http_auth"] = _aws_signer(region)
    return options


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()


def _aws_signer(region: str) -> Callable[..., dict[str, str]]:
    from opensearchpy import Urllib3AWSV4SignerAuth

    try:
        from botocore.exceptions import BotoCoreError
        from botocore.session import get_session
    except ImportError:
        raise InputError("Signing requests for AWS needs botocore: pip install botocore") from None
    try:
        credentials = get_session().get_credentials()
    except BotoCoreError as error:
        raise InputError(f"The AWS credentials cannot be read: {error}") from None
    if credentials is None:
        raise InputError("TERMDEX_AWS_REGION is set, but there are no AWS credentials in the environment or profile.")
    return Urllib3AWSV4SignerAuth(credentials, region)
