"""Management routes for Edge Functions and their secrets."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

import httpx
from pydantic import BaseModel, RootModel
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.responses import Response

from supaevals.stack.functions import errors
from supaevals.stack.functions.bundle import bundle
from supaevals.stack.functions.environment import Secret, check_secret, default_secrets
from supaevals.stack.functions.packages import ImportUnavailable
from supaevals.stack.functions.service import Functions, change_key
from supaevals.stack.functions.source import EdgeFunction, Rejected, Source, now_in_milliseconds
from supaevals.stack.management.lifecycle import Lifecycle
from supaevals.stack.management.routing import PROJECT, Body, Routes, project_of, timestamp
from supaevals.stack.npm.requests import RegistryFailed

_ESZIP = "An Edge Function as an eszip bundle"
_FUNCTION = f"{PROJECT}/functions/{{function_slug}}"

routes = Routes()


class DeployMetadata(Body):
    entrypoint_path: str
    import_map_path: str | None = None
    verify_jwt: bool | None = None
    name: str | None = None


class DeployOptions(BaseModel):
    slug: str | None = None
    bundleOnly: bool = False


class NewFunction(Body):
    slug: str
    name: str
    body: str
    verify_jwt: bool = True


class FunctionChange(BaseModel):
    name: str | None = None
    verify_jwt: bool | None = None
    body: str | None = None


class FunctionVersion(Body):
    slug: str
    name: str
    version: int
    verify_jwt: bool | None = None


class NewSecret(Body):
    name: str
    value: str


class FunctionVersions(RootModel[list[FunctionVersion]]):
    pass


class NewSecrets(RootModel[list[NewSecret]]):
    pass


class SecretNames(RootModel[list[str]]):
    pass


@routes.on("GET", f"{PROJECT}/functions")
async def list_functions(request: Request) -> list[dict[str, Any]]:
    """List the Edge Functions."""
    return [_describe(function, request) for function in Functions.of(request).deployed.values()]


@routes.on("GET", _FUNCTION)
async def get_function(request: Request) -> dict[str, Any]:
    """Show an Edge Function."""
    return _describe(_named(request), request)


@routes.on("GET", f"{_FUNCTION}/body")
async def get_function_body(request: Request) -> Response:
    """Download an Edge Function's files. Accept multipart/form-data."""
    source = _named(request).source
    if "multipart/form-data" not in request.headers.get("accept", ""):
        return project_of(request).not_built(_ESZIP)
    metadata = {"metadata": json.dumps({"deno2_entrypoint_path": source.entrypoint})}
    files = [("file", (path, content, "application/octet-stream")) for path, content in source.files.items()]
    form = httpx.Request("POST", "/", data=metadata, files=files)
    return Response(form.read(), media_type=form.headers["content-type"])


@routes.on("POST", f"{PROJECT}/functions/deploy", 201, query=DeployOptions)
async def deploy_function(request: Request, options: DeployOptions) -> dict[str, Any]:
    """Deploy an Edge Function from a multipart form: `metadata` as JSON, and a `file` for each file."""
    functions = Functions.of(request)
    metadata, files = await _read_upload(request)
    with _refusing():
        slug = options.slug or metadata.name or ""
        source = await _bundled(Source.of(files, metadata.entrypoint_path, metadata.import_map_path), request, slug)
        function = functions.draft(slug, source, verify_jwt=metadata.verify_jwt is not False, name=metadata.name)
    return _describe(function if options.bundleOnly else functions.publish(function), request)


@routes.on("POST", f"{PROJECT}/functions", 201)
async def create_function(request: Request) -> dict[str, Any]:
    """Create an Edge Function of one file. Deprecated: deploy it instead."""
    functions = Functions.of(request)
    wanted = NewFunction.model_validate_json(await _json_body(request))
    if wanted.slug in functions.deployed:
        raise HTTPException(409, "Duplicated function slug")
    with _refusing():
        source = await _one_file(wanted.body, request, wanted.slug)
        return _describe(functions.deploy(wanted.slug, source, verify_jwt=wanted.verify_jwt, name=wanted.name), request)


@routes.on("PATCH", _FUNCTION, query=FunctionChange)
async def update_function(request: Request, in_query: FunctionChange) -> dict[str, Any]:
    """Change an Edge Function's name, `verify_jwt` or code."""
    last = _named(request)
    in_body = FunctionChange.model_validate_json(await _json_body(request) or b"{}")
    change = in_query.model_copy(update=in_body.model_dump(exclude_none=True))
    source = last.source if change.body is None else await _one_file(change.body, request, last.slug)
    verify_jwt = last.verify_jwt if change.verify_jwt is None else change.verify_jwt
    return _describe(Functions.of(request).deploy(last.slug, source, verify_jwt=verify_jwt, name=change.name), request)


@routes.on("PUT", f"{PROJECT}/functions", body=FunctionVersions)
async def update_functions(request: Request, versions: FunctionVersions) -> dict[str, Any]:
    """Make several Edge Functions live at once, after deploying each with `bundleOnly`."""
    functions = Functions.of(request)
    chosen = [_uploaded(version, functions) for version in versions.root]
    for version, function in zip(versions.root, chosen, strict=True):
        function.name, function.updated_at = version.name, now_in_milliseconds()
        if version.verify_jwt is not None:
            function.verify_jwt = version.verify_jwt
        functions.publish(function)
    return {"functions": [_describe(function, request) for function in chosen]}


@routes.on("DELETE", _FUNCTION)
async def delete_function(request: Request) -> None:
    """Delete an Edge Function."""
    Functions.of(request).remove(_named(request).slug)


@routes.on("GET", f"{PROJECT}/secrets")
async def list_secrets(request: Request) -> list[dict[str, str]]:
    """List the Edge Functions' secrets. Each value is given as its SHA-256."""
    created_at = Lifecycle.of(request).created_at
    defaults = {name: Secret(value, created_at) for name, value in default_secrets(project_of(request)).items()}
    return [
        {"name": name, "value": secret.sha256, "updated_at": timestamp(secret.updated_at)}
        for name, secret in sorted((Functions.of(request).secrets | defaults).items())
    ]


@routes.on("POST", f"{PROJECT}/secrets", 201, body=NewSecrets)
async def create_secrets(request: Request, secrets: NewSecrets) -> None:
    """Add or replace secrets."""
    with _refusing():
        Functions.of(request).set_secrets({secret.name: secret.value for secret in secrets.root})


@routes.on("DELETE", f"{PROJECT}/secrets", body=SecretNames)
async def delete_secrets(request: Request, names: SecretNames) -> None:
    """Delete secrets."""
    secrets = Functions.of(request).secrets
    for name in names.root:
        with _refusing():
            check_secret(name, "")
        if name not in secrets:
            raise HTTPException(404, "Secret not found with given name")
    for name in set(names.root):
        del secrets[name]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Rejected as error:
        raise HTTPException(400, str(error)) from error


def _not_built(what: str, request: Request, slug: str) -> HTTPException:
    answer = project_of(request).not_built(what, changing=change_key(slug))
    return HTTPException(answer.status_code, json.loads(bytes(answer.body))["message"])


async def _json_body(request: Request) -> bytes:
    if "eszip" in request.headers.get("content-type", ""):
        raise _not_built(
            _ESZIP, request, request.path_params.get("function_slug") or request.query_params.get("slug", "")
        )
    return await request.body()


def _named(request: Request) -> EdgeFunction:
    if function := Functions.of(request).deployed.get(request.path_params["function_slug"]):
        return function
    raise HTTPException(404, "Function not found")


def _uploaded(wanted: FunctionVersion, functions: Functions) -> EdgeFunction:
    for function in (functions.drafts.get(wanted.slug), functions.deployed.get(wanted.slug)):
        if function and function.version == wanted.version:
            return function
    raise HTTPException(404, f"Function not found: version {wanted.version} of {wanted.slug}")


def _describe(function: EdgeFunction, request: Request) -> dict[str, Any]:
    source = function.source
    folder = PurePosixPath(f"/tmp/user_fn_{function.deployment_id(project_of(request).ref)}")
    import_map = {"import_map_path": (folder / source.import_map).as_uri()} if source.import_map else {}
    return {
        "id": function.id,
        "slug": function.slug,
        "name": function.name,
        "status": "ACTIVE",
        "version": function.version,
        "created_at": function.created_at,
        "updated_at": function.updated_at,
        "verify_jwt": function.verify_jwt,
        "import_map": bool(import_map),
        "entrypoint_path": (folder / source.entrypoint).as_uri(),
        **import_map,
        "ezbr_sha256": source.sha256,
    }


async def _read_upload(request: Request) -> tuple[DeployMetadata, dict[str, bytes]]:
    try:
        async with request.form() as form:
            part = form.get("metadata", "{}")
            metadata = part if isinstance(part, str) else await part.read()
            uploads = [each for each in form.getlist("file") if isinstance(each, UploadFile)]
            files = {upload.filename or "": await upload.read() for upload in uploads}
    except (MultiPartException, ValueError) as error:
        raise HTTPException(400, "Invalid multipart body") from error
    return DeployMetadata.model_validate_json(metadata), files


async def _one_file(code: str, request: Request, slug: str) -> Source:
    return await _bundled(Source.of({"index.ts": code.encode()}, "index.ts"), request, slug)


async def _bundled(source: Source, request: Request, slug: str) -> Source:
    try:
        await bundle(project_of(request), source)
    except Rejected as error:
        raise HTTPException(400, f"Failed to bundle the function (reason: {error}).") from error
    except ImportUnavailable as error:
        raise _not_built(str(error), request, slug) from error
    except RegistryFailed as error:
        project_of(request).link.fault(error)
        raise HTTPException(502, errors.registry_failed(str(error)).message) from error
    return source
