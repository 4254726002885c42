"""What a peer model is, so that you can write your own."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from inffra.learning.examples import Attributes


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
