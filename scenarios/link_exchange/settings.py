"""The settings of the link exchange."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from inffra.validation import Strict

_lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Settings(Strict):
    agents: Annotated[Literal["frames", "bdi"], _lower] = Field(
        "frames", description="Whether sites negotiate by frames, or have a BDI kernel alone"
    )
    sites: int = Field(10, ge=2, le=5000, description="The number of sites")
    rounds: int = Field(300, ge=1, description="In each, every site may act, and make a request")
    cheaters: int = Field(0, ge=0, description="How many sites break their deals")
    cheating: Annotated[Literal["always", "once_paid"], _lower] = Field(
        "always", description="Cheaters skip every action that costs them, or only once paid"
    )
    view: Annotated[Literal["full", "partial"], _lower] = Field(
        "full", description="With partial, a site knows another's links as of their last contact"
    )
    interleave: bool = Field(False, description="Other sites act between an encounter's steps")
    projections: int | None = Field(
        None, ge=1, description="How many changes a site can score in a round; by default, all"
    )

    @model_validator(mode="after")
    def _enough_sites(self) -> Self:
        if self.cheaters > self.sites:
            raise ValueError(f"cheaters = {self.cheaters}: there are only {self.sites} sites")
        return self
