"""Checking what a skill asks of a service."""

from typing import TypeVar

import pydantic

from deskhand.sdk import Json, SkillError


class Asked(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


A = TypeVar("A", bound=Asked)


def parse(shape: type[A], asked: Json) -> A:
    try:
        return shape.model_validate(asked)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise SkillError("bad_request", f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from error
