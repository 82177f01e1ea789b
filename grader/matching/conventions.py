"""The rubric's [conventions] table: which lambda curve free-form work must draw. Left out, any is right."""

from typing import Literal

import msgspec


class Conventions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    penalized: bool | None = None
    scaled_by: Literal["itself", "training"] | None = None

    @property
    def measures(self) -> list[bool]:
        """The values of `penalized` that are right."""
        return [False, True] if self.penalized is None else [self.penalized]
