"""What a submission may use. The rubric's [limits] table sets these."""

from typing import Annotated

import msgspec

Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    call_seconds: Positive = 10
    statement_seconds: Positive = 15
    submission_seconds: Positive = 300
    memory_mb: Positive = 512
    output_characters: Annotated[int, msgspec.Meta(gt=0, le=10**6)] = 2000
    file_mb: Positive = 25
