"""Who may ask what.

With no token the service listens on loopback and trusts this machine's programs, but not the web sites that its
browser has open. With a token, the token alone decides: a browser never adds it to another site's requests.
"""

import re
from dataclasses import dataclass, field
from hmac import compare_digest
from ipaddress import ip_address
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from termdex.errors import InputError

_HOST = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")
_BEARER = HTTPBearer(auto_error=False, description="The value of TERMDEX_TOKEN, if the service was started with one.")

Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]


def is_loopback(host: str) -> bool:
    """No name is looked up: a hostile site can point its own name at this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    """Where the service listens, and what it asks of callers. An unsafe combination cannot be made."""

    host: str = "127.0.0.1"
    token: str = field(default="", repr=False)
    public_search: bool = False

    def __post_init__(self) -> None:
        if self.token and not re.fullmatch(r"[!-~]+", self.token):
            raise InputError("the token must be ASCII with no spaces, since it travels in a header")
        if not self.token and (self.public_search or not is_loopback(self.host)):
            exposure = "--public-search" if self.public_search else f"listening on {self.host or 'every address'}"
            raise InputError(
                f"{exposure} needs a token, or anyone could change the papers: "
                "set TERMDEX_TOKEN to a long random text, such as `openssl rand -hex 32` prints"
            )


async def has_full_access(request: Request, credentials: Credentials) -> bool:
    """Refuse a caller who may not even search, and tell whether the others may do everything."""
    access: Access = request.app.state.access
    if not access.token:
        _refuse_other_sites(request)
    given = credentials.credentials if credentials else ""
    request.state.full_access = full = not access.token or compare_digest(given.encode(), access.token.encode())
    if not full and not access.public_search:
        raise _no_token()
    return full


FullAccess = Annotated[bool, Depends(has_full_access)]


async def require_full_access(full_access: FullAccess) -> None:
    if not full_access:
        raise _no_token()


def _no_token() -> HTTPException:
    message = "This needs the service's token, in the header 'Authorization: Bearer TOKEN'."
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _refuse_other_sites(request: Request) -> None:
    headers = request.headers
    host = headers.get("host", "")
    parts = _HOST.fullmatch(host)
    if not parts or not is_loopback(parts["bracketed"] or parts["name"]):
        raise HTTPException(
            403, "With no token, this service answers only as localhost. Set TERMDEX_TOKEN to share it."
        )
    own = f"http://{host}"
    if headers.get("origin", own) != own or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        raise HTTPException(403, "Other web sites may not use this service.")
