"""What a submission may use. The rubric's [limits] table sets these."""

from typing import Annotated

import msgspec

Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    call_seconds: Positive = 10.0
    statement_seconds: Positive = 15.0
    submission_seconds: Positive = 300.0
    memory_mb: Positive = 512.0
    output_characters: Annotated[int, msgspec.Meta(gt=0, le=10**6)] = 2000
    file_mb: Positive = 25.0
