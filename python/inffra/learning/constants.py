"""The constants of the default learner. Each is a setting of an agent."""

import math

from pydantic import Field

from inffra.validation import Strict


class Constants(Strict):
    """One set of defaults serves every protocol."""

    exploration: float = Field(
        0.8, ge=0, description="How many standard deviations of optimism it adds to an estimate"
    )
    passed_back: float = Field(
        0.5, ge=0, le=1, description="The share of that optimism that enters a learned value"
    )
    variety: float = Field(
        1.5, ge=0, description="How much it assumes, at least, that the values in a step matter"
    )
    drift: float = Field(
        0.0005, ge=0, description="How much it assumes, at least, that a peer changes per meeting"
    )
    noise: float = Field(
        0.01, gt=0, le=1, description="The least noise that it assumes, as a share of the variance"
    )
    parsimony: float = Field(
        1.0, ge=0, description="The evidence, in nats, that an attribute needs in order to matter"
    )
    candidates: int = Field(
        128, ge=8, description="The largest range that it weighs whole; larger ones are sampled"
    )
    examples: int = Field(
        96, ge=8, le=2000, description="Examples kept of each peer, for each thing it predicts"
    )
    max_peers: int = Field(
        2000, ge=1, description="Peers remembered one by one; beyond it, the stalest is forgotten"
    )
    x_slow: float = 400
    x_kg: float = 0
    x_rep: float = 0.9
    x_near: float = 4
    x_nu: float = 4
    x_within: float = 1
    x_h: float = 50
    x_k: float = 20
    x_hint: float = 0.5
    x_eps: float = 0.05
    x_cap: float = 16
    x_peer: float = 1.2
    x_last: float = 8
    x_pow: float = 0.5
    x_most: float = 8
    x_n0: float = 0.1

    def bonus(self, deviation: float, meetings: float) -> float:
        """What optimism adds to an estimate between 0 and 1, as in MOSS (Audibert and Bubeck, 2009).

        It fades for a move that has had its share of the meetings, and grows for a neglected one.
        """
        neglect = 4 * deviation * deviation * (meetings + self.x_h)
        return self.exploration * deviation * math.log1p(neglect) ** 0.5
