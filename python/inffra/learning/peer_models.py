"""What a peer model is, so that you can write your own."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple, Protocol, runtime_checkable

from pydantic import Field, TypeAdapter, ValidationError

from inffra.errors import InffraError
from inffra.learning.examples import Attributes

_Share = Annotated[float, Field(ge=0, le=1 + 1e-9)]


class Forecast(NamedTuple):
    """What a peer will answer to one row of attributes."""

    chances: Mapping[str, float]
    """Of the answers seen so far. What they lack of 1 is shared among the possible answers."""
    deviation: float
    """How unsure those chances are, as a standard deviation."""


@runtime_checkable
class PeerModel(Protocol):
    """Whatever predicts a peer. An object with these two methods can be an agent's `peer_model`.

    A question is text, such as "reply to my offer". Its answer is a performative or "stop", or for
    a question about values, the text of the values that the peer chose.
    """

    def predict(self, question: str, rows: Sequence[Attributes], /) -> Sequence[Forecast]:
        """A forecast for each row. All the rows are about one peer."""

    def learn(self, question: str, attributes: Attributes, answer: str, /) -> None:
        """The peer has given `answer`."""


class Checked:
    """A user's model, whose forecasts may be anything."""

    def __init__(self, model: PeerModel) -> None:
        self._model = model
        self._forecasts = TypeAdapter(list[tuple[dict[str, _Share], _Share]])

    def predict(self, question: str, rows: Sequence[Attributes], /) -> list[Forecast]:
        given = self._model.predict(question, rows)
        try:
            forecasts = list(map(Forecast._make, self._forecasts.validate_python(given)))
        except ValidationError:
            forecasts = []
        if len(forecasts) != len(rows):
            raise InffraError(
                f"the peer model must answer {question!r} with {len(rows)} of Forecast(chances, "
                f"deviation), each number from 0 to 1, not with {given!r:.200}"
            )
        return forecasts

    def learn(self, question: str, attributes: Attributes, answer: str, /) -> None:
        self._model.learn(question, attributes, answer)
