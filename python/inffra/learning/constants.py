"""The constants of the default learner. Each is a setting of an agent."""

import math

from pydantic import Field

from inffra.validation import Strict


class Constants(Strict):
    """One set of defaults serves every protocol."""

    exploration: float = Field(1.4, ge=0, description="How much optimism it adds to an estimate")
    horizon: float = Field(
        50, ge=0, description="How many more meetings it expects of a peer, beyond those so far"
    )
    passed_back: float = Field(
        0.5, ge=0, le=1, description="The share of that optimism that enters a learned value"
    )
    variety: float = Field(
        1.5, ge=0, description="How much it assumes, at least, that its own choices matter"
    )
    open_mind: int = Field(
        200, ge=0, description="For how many examples it assumes that all else may matter too"
    )
    drift: float = Field(
        0.0002, ge=0, description="How much it assumes, at least, that a peer changes per meeting"
    )
    noise: float = Field(
        0.01, ge=1e-6, le=1, description="The least noise it assumes, as a share of the variance"
    )
    parsimony: float = Field(
        0.7, ge=0, description="How much evidence an attribute needs in order to matter"
    )
    candidates: int = Field(
        128, ge=16, description="The largest range that it weighs whole; larger ones are sampled"
    )
    examples: int = Field(
        96, ge=8, le=500, description="Examples kept of each peer, for each thing it predicts"
    )

    def bonus(self, deviation: float, meetings: float) -> float:
        """What optimism adds to an estimate that lies between 0 and 1.

        As in the bandit policy MOSS, it fades for a move that has had its share of the meetings,
        and grows for a neglected one.
        """
        neglect = 4 * deviation * deviation * (meetings + self.horizon)
        return self.exploration * deviation * math.sqrt(math.log1p(neglect))
