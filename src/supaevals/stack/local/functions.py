"""Edge Functions that are served from the workspace: each call runs the files as they are then."""

import posixpath
import re
from contextlib import suppress

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from supaevals.stack.functions import errors
from supaevals.stack.functions.environment import default_secrets
from supaevals.stack.functions.service import Functions
from supaevals.stack.functions.source import EdgeFunction, Rejected, Source
from supaevals.stack.local.call import DockerError
from supaevals.stack.local.containers import WORKDIR_LABEL, ContainerInfo
from supaevals.stack.local.files import read_files, within_workspace
from supaevals.stack.project import StackProject

_MULTILINE_SCRIPT = "/root/.supabase/multiline-env/multiline-env.sh"
_MULTILINE_VALUE = re.compile(r'^(\w+)="\$\(cat (\S+);', re.MULTILINE)


class _Declared(BaseModel):
    """What the CLI makes of a function's folder and config. Paths are from the project's folder."""

    verify_jwt: bool = Field(alias="verifyJWT")
    entrypoint: str = Field(alias="entrypointPath")
    import_map: str | None = Field(default=None, alias="importMapPath")
    env: dict[str, str] = {}


_DECLARATIONS = TypeAdapter(dict[str, _Declared])


class ServedFunctions(Functions):
    def __init__(self, project: StackProject) -> None:
        super().__init__(project)
        self.declared: dict[str, _Declared] = {}
        self._env: dict[str, str] = {}
        self._mounts: list[str] = []
        self._workdir = ""

    def serve(self, container: ContainerInfo) -> None:
        try:
            self.declared = _DECLARATIONS.validate_json(container.env.get("SUPABASE_INTERNAL_FUNCTIONS_CONFIG", "{}"))
        except ValidationError as error:
            raise DockerError(f"the functions' config is not valid: {error}") from error
        multiline = _MULTILINE_VALUE.findall(container.files.get(_MULTILINE_SCRIPT, ""))
        self._env = container.env | {name: container.files.get(path, "") for name, path in multiline}
        self._mounts = [source for source in container.binds.values() if source.startswith("/")]
        self._workdir = container.labels.get(WORKDIR_LABEL, "")
        self.remove_all()

    def environment(self, function: EdgeFunction) -> dict[str, str]:
        own = self.declared[function.slug].env if function.slug in self.declared else {}
        given = {name: value for name, value in (self._env | own).items() if not name.startswith("SUPABASE_")}
        return given | default_secrets(self.project)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        slug = scope["path"].split("/")[1]
        if slug in self.declared:
            try:
                self._refresh(slug, self.declared[slug])
            except (DockerError, Rejected) as error:
                self.project.log("function_logs", f"worker boot error: {error}", {}, "error")
                await errors.BOOT_ERROR.response()(scope, receive, send)
                return
        elif scope["path"] != "/_internal/health":
            await PlainTextResponse("Function not found", 404)(scope, receive, send)
            return
        await super().__call__(scope, receive, send)

    def sources(self) -> list[Source]:
        found = []
        with suppress(DockerError):
            files = read_files(self._mounts) if self.declared else {}
            for declared in self.declared.values():
                with suppress(DockerError, Rejected):
                    found.append(self._source(declared, files))
        return found

    def _source(self, declared: _Declared, files: dict[str, bytes]) -> Source:
        def place(path: str) -> str:
            return str(within_workspace(posixpath.join(self._workdir, path)))

        import_map = place(declared.import_map) if declared.import_map else None
        return Source.of(files, place(declared.entrypoint), import_map)

    def _refresh(self, slug: str, declared: _Declared) -> None:
        source = self._source(declared, read_files(self._mounts))
        if slug not in self.deployed or self.deployed[slug].source.files != source.files:
            self.deploy(slug, source, verify_jwt=declared.verify_jwt)
