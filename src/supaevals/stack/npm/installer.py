"""Answers one attempt's requests for packages."""

from supaevals.stack.npm.limits import Allowance
from supaevals.stack.npm.requests import (
    Answer,
    CannotInstall,
    InstallPackages,
    NoSuchPackage,
    Offline,
    RegistryFailed,
)


class Installer:
    def __init__(self) -> None:
        self.offline = False
        self.versions: dict[str, str] = {}
        """The version that each `NAME@RANGE` got. It gets the same for the rest of the attempt, and in a regrade."""
        self._allowance = Allowance()

    def answer(self, request: InstallPackages) -> Answer:
        if self.offline:
            return Offline()
        from supaevals.stack.npm.install import install

        try:
            installed = install(request, self.versions | request.versions, self._allowance)
        except (NoSuchPackage, CannotInstall, RegistryFailed) as error:
            return error
        self.versions = self.versions | installed.versions
        return installed
