"""Turn mistakes in names and settings into one clear message."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from inffra.errors import SettingError


class Strict(BaseModel):
    """Settings that are frozen and finite, and that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


Model = TypeVar("Model", bound=BaseModel)


def unknown(kind: str, name: str, known: Iterable[str]) -> SettingError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = sorted(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(names)}."
    return SettingError(f"unknown {kind} {name!r}. {hint}")


def checked(model: type[Model], values: Mapping[str, object]) -> Model:
    """Build `model` from `values`, or raise a SettingError about the first mistake."""
    for key in values:
        if key not in model.model_fields:
            raise unknown("setting", key, model.model_fields)
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        if first["loc"]:
            key = ".".join(map(str, first["loc"]))
            cause = f"{key} = {first['input']!r}: {cause[0].lower()}{cause[1:]}"
        raise SettingError(cause) from None
