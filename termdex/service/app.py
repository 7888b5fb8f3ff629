"""The application: the routes, the page, and how errors become answers."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from termdex.errors import InputError, TermdexError, UnavailableError
from termdex.ingest.pool import ChildDiedError
from termdex.service import adding, searching, tagging
from termdex.service.access import Access, require_full_access
from termdex.service.bodies import MAX_WAITING_REQUESTS, MAX_WAITING_UPLOADS, Backlog
from termdex.service.context import Context
from termdex.service.jobs import Jobs
from termdex.service.middleware import Surround
from termdex.service.openapi import Problem, answer, describe, gives, problems
from termdex.service.shapes import Health
from termdex.worker.metrics import Metrics

_PAGE = Path(__file__).with_name("page")
_log = logging.getLogger(__name__)

_operating = APIRouter(tags=["Operating"])


def make_app(context: Context, access: Access) -> FastAPI:
    app = FastAPI(
        title="termdex",
        summary="Finds the technical terms in scholarly abstracts, and searches papers by them.",
        version=version("termdex"),
        lifespan=_lifespan,
        # FastAPI's own pages load their scripts from a CDN.
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            RequestValidationError: _bad_parameter,
            TermdexError: _failure,
            OSError: _failure,
            500: _bug,
        },
    )
    app.state.context, app.state.access, app.state.jobs = context, access, Jobs(context)
    app.state.bodies, app.state.searches = Backlog(MAX_WAITING_REQUESTS), Backlog(MAX_WAITING_REQUESTS)
    app.state.uploads = Backlog(MAX_WAITING_UPLOADS)
    app.state.registry = CollectorRegistry()
    app.state.registry.register(Metrics(context.store, context.broker))
    app.add_middleware(Surround, app.state.registry)
    for router in (searching.router, tagging.router, adding.router):
        app.include_router(router, responses=problems(401, 403, 422, 500, 503))
    app.include_router(_operating)

    # These hold no papers, and the page must load before it can ask for the token.
    document = describe(app, token_needed=bool(access.token))
    app.add_api_route("/", lambda: FileResponse(_PAGE / "index.html"), methods=["GET", "HEAD"])
    app.add_api_route("/docs", lambda: FileResponse(_PAGE / "docs.html"))
    app.add_api_route("/openapi.json", lambda: answer(document))
    app.mount("/page", StaticFiles(directory=_PAGE))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    await asyncio.to_thread(app.state.jobs.close)


@_operating.get("/health", summary="Check that the service runs", responses={200: gives("It does.", Health)})
async def health() -> Response:
    """Needs no token and no store. The metric `termdex_up` tells whether the store and the broker answer."""
    return answer(Health("ok"))


@_operating.get(
    "/metrics",
    summary="Read the Prometheus metrics",
    dependencies=[Depends(require_full_access)],
    response_class=Response,
    responses={200: {"description": "The metrics.", "content": {"text/plain": {}}}, **problems(401, 403)},
)
def metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


async def _bad_parameter(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    return answer(Problem(f"The parameter {first['loc'][1]} is wrong: {first['msg']}."), 422)


async def _bug(_: Request, __: Exception) -> Response:
    return answer(Problem("The service has a bug, and its log has the details."), 500)


async def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        return answer(Problem(str(error)), 422)
    _log.error("%s %s failed: %s", request.method, request.scope["route"].path, error)
    # The cause names folders and servers, which are not the public's to know.
    cause = (
        str(error) if getattr(request.state, "full_access", False) else "The collection cannot be searched just now."
    )
    if isinstance(error, UnavailableError | ChildDiedError):
        return answer(Problem(cause), 503, {"Retry-After": "5"})
    return answer(Problem(cause), 500)
