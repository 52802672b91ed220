"""The error responses that the platform sends in place of a function's response."""

from dataclasses import dataclass

from starlette.responses import JSONResponse, Response


@dataclass(frozen=True)
class PlatformResponse:
    status: int
    code: str
    message: str

    def response(self) -> Response:
        return JSONResponse({"code": self.code, "message": self.message}, self.status, {"sb-error-code": self.code})


NOT_FOUND = PlatformResponse(404, "NOT_FOUND", "Requested function was not found")
BAD_REQUEST = PlatformResponse(400, "BAD_REQUEST", "The request is malformed")
BAD_METHOD = PlatformResponse(405, "METHOD_NOT_ALLOWED", "Method not allowed")
WORKER_ERROR = PlatformResponse(500, "WORKER_ERROR", "Function exited due to an error (please check logs)")
BOOT_ERROR = PlatformResponse(503, "BOOT_ERROR", "Function failed to start (please check logs)")
RESOURCE_LIMIT = PlatformResponse(
    546, "WORKER_RESOURCE_LIMIT", "Function failed due to not having enough compute resources (please check logs)"
)


def registry_failed(reason: str) -> PlatformResponse:
    return PlatformResponse(502, "REGISTRY_ERROR", f"The function's packages could not be fetched: {reason}")


def idle_timeout(seconds: float) -> PlatformResponse:
    return PlatformResponse(504, "IDLE_TIMEOUT", f"Request idle timeout limit ({seconds:g}s) reached")
