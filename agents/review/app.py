"""The app's routes. They decide nothing themselves: `Desk` does."""

import re
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from kspeech.agents.desk import Desk, Refused, Verdict
from kspeech.agents.drafts import Draft, Filter
from kspeech.agents.review.guard import Guard
from kspeech.agents.review.labels import LABELS
from kspeech.agents.review.spreadsheet import apply_sheet, write_sheet
from kspeech.agents.review.views import draft_view, images_of, in_korean, queue_view
from kspeech.agents.store import Store, StoreFailed
from kspeech.agents.transfer.clips import Preview
from kspeech.errors import BadInput, KspeechError
from kspeech.files import file_inside
from kspeech.records import LANGUAGES, Language
from kspeech.settings import read_yaml

_HERE = Path(__file__).parent
_QUEUE_LENGTH = 40
_MEDIA_TYPES = {
    **{f".{kind}": f"audio/{kind}" for kind in ("wav", "flac", "ogg")},
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp")},
    ".mp3": "audio/mpeg",
    ".opus": "audio/ogg",
    ".m4a": "audio/mp4",
    ".jpg": "image/jpeg",
}

api = APIRouter(prefix="/api")


class Asking(BaseModel):
    reviewer: str
    filter: Filter = Filter()
    skip: list[str] = []
    """Drafts that the reviewer has passed over."""


class AboutDraft(Asking):
    id: str


class Deciding(AboutDraft):
    revision: int
    action: Verdict
    comment: str = ""
    despite_gates: bool = False


class Editing(AboutDraft):
    revision: int
    changes: dict[str, str]


class Confirming(AboutDraft):
    revision: int
    clip: str
    attribute: str
    heard: bool


class ApprovingAll(Asking):
    as_of: int


def create_app(store: Store, token: str | None = None) -> FastAPI:
    # Counting every draft has a connection of its own, so that it never holds up a decision.
    overview = Store(store.folder)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with overview:
            yield

    # The generated API pages would load their scripts from another site.
    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.state.desk, app.state.overview, app.state.preview = Desk(store), Desk(overview), Preview(store)
    app.include_router(api)
    app.mount("/", StaticFiles(directory=_HERE / "static", html=True))
    for failure in (KspeechError, OSError, RequestValidationError):
        app.add_exception_handler(failure, _explain)
    app.add_middleware(Guard, token=token)
    return app


def _explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return JSONResponse({"problem": "; ".join(f"{each['loc']}: {each['msg']}" for each in error.errors())}, 422)
    said = {"problem": str(error), "korean": in_korean([str(error)])}
    if isinstance(error, Refused):
        return JSONResponse({"why": error.why, **said}, 409)
    status = 400 if isinstance(error, BadInput) else 507 if isinstance(error, StoreFailed | OSError) else 502
    return JSONResponse(said, status)


def _shared(name: str) -> Any:
    async def get(request: Request) -> Any:
        return getattr(request.app.state, name)

    return Depends(get)


TheDesk = Annotated[Desk, _shared("desk")]
Overview = Annotated[Desk, _shared("overview")]


def _shown(desk: Desk, draft: Draft | None, asking: Asking) -> dict[str, Any]:
    return {"draft": draft and draft_view(draft, desk.history(draft, asking.reviewer))}


@api.get("/setup")
def setup(desk: TheDesk) -> dict[str, Any]:
    wording = read_yaml(_HERE / "wording.yaml")
    words = {language: {name: texts[language] for name, texts in wording.items()} for language in LANGUAGES}
    return {"bench": desk.store.folder.name, "words": words, "labels": LABELS}


@api.post("/queue")
def queue(asking: Asking, desk: Overview) -> dict[str, Any]:
    counts, states = desk.store.counts(), Counter[str]()
    for (_, _, state), count in counts.items():
        states[state] += count
    waiting = asking.filter.state == "waiting"
    return {
        "drafts": list(map(queue_view, desk.store.drafts(asking.filter, limit=_QUEUE_LENGTH))),
        "matching": desk.left_for(asking.reviewer, asking.filter) if waiting else desk.store.count(asking.filter),
        "states": states,
        "kinds": sorted({kind for kind, _, _ in counts}),
        "tasks": sorted({task for _, task, _ in counts}),
    }


@api.get("/coverage")
def coverage(desk: Overview) -> dict[str, Any]:
    return {"approvals": desk.store.approvals(), "reviewers": desk.store.reviewers, **asdict(desk.agreement())}


@api.post("/next")
def next_draft(asking: Asking, desk: TheDesk) -> dict[str, Any]:
    return _shown(desk, desk.next_draft(asking.reviewer, asking.filter, skip=asking.skip), asking)


@api.post("/draft")
def one_draft(asking: AboutDraft, desk: TheDesk) -> dict[str, Any]:
    return _shown(desk, desk.store.get(asking.id), asking)


@api.post("/decide")
def decide(asked: Deciding, desk: TheDesk) -> dict[str, Any]:
    """Answers with the next draft, which saves the page a second request."""
    # One transaction, so that an error always means that the decision was not saved.
    with desk.store.transaction():
        desk.decide(
            asked.id, asked.revision, asked.reviewer, asked.action, asked.comment, despite_gates=asked.despite_gates
        )
        following = desk.next_draft(asked.reviewer, asked.filter, skip=[*asked.skip, asked.id])
    return _shown(desk, following, asked)


@api.post("/edit")
def edit(asked: Editing, desk: TheDesk) -> dict[str, Any]:
    return _shown(desk, desk.edit(asked.id, asked.revision, asked.reviewer, asked.changes), asked)


@api.post("/confirm")
def confirm(asked: Confirming, desk: TheDesk) -> dict[str, Any]:
    heard = asked.model_dump(include={"clip", "attribute", "heard"})
    return _shown(desk, desk.confirm(asked.id, asked.revision, asked.reviewer, **heard), asked)


@api.post("/undo")
def undo(asking: Asking, desk: TheDesk) -> dict[str, Any]:
    undone = desk.undo(asking.reviewer)
    return _shown(desk, desk.store.get(undone[0]), asking) | {"undone": len(undone)}


@api.post("/listen")
def listen(asking: AboutDraft, desk: TheDesk, request: Request) -> dict[str, Any]:
    return _shown(desk, request.app.state.preview.listen(asking.id), asking)


@api.post("/bulk")
def bulk(asking: Asking, desk: TheDesk) -> dict[str, int]:
    return asdict(desk.bulk(asking.reviewer, asking.filter))


@api.post("/approve-all")
def approve_all(asked: ApprovingAll, desk: TheDesk) -> dict[str, int]:
    return {"approved": desk.approve_all(asked.reviewer, asked.filter, as_of=asked.as_of)}


@api.get("/media")
def media(draft: str, desk: TheDesk, clip: str | None = None, image: int = 0) -> Response:
    """Only a file that the draft itself names, and only as audio or an image."""
    found = desk.store.get(draft)
    names = [known.path for known in found.clips if known.path == clip] if clip else images_of(found)[image:]
    path = file_inside(desk.store.folder, names[0]) if names else None
    if path is None or not path.is_file() or path.suffix.lower() not in _MEDIA_TYPES:
        return Response(status_code=404)
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix.lower()])


@api.post("/sheet/out")
def sheet_out(asking: Asking, desk: Overview, language: Language = "en") -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "drafts.xlsx")
        write_sheet(desk.store, path, asking.filter, language)
        return Response(path.read_bytes(), media_type="application/octet-stream")


@api.post("/sheet/in")
def sheet_in(sheet: Annotated[bytes, Body()], reviewer: str, name: str, desk: TheDesk) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sheet" + re.sub(r"[^.\w]", "", Path(name).suffix[:8]))
        path.write_bytes(sheet)
        try:
            result = apply_sheet(desk, path, reviewer)
        except BadInput as error:
            raise BadInput(str(error).replace(str(path), name)) from error
    return asdict(result) | {"korean": in_korean(result.refused)}
