"""The constants of the default learner. The first ten are settings of an agent."""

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


# The weights of attributes, for a gap as large as the attribute's spread.
LEAST_WEIGHT = 0.01  # One this small counts as 0.
STRONG_WEIGHT = 0.1  # Above it, an attribute has been found to matter.
MOST_WEIGHT = 8.0
DOUBT_OF_LAST_MOVE = 8  # It goes with every change of the peer, so it needs more evidence.
SHORTEST_TIME = 50.0  # The least spread of a clock, in meetings.
CHANGE_FADE = 0.95  # How much of a clock's weight survives a fit that prefers the last reply.
SETTLING = 2000  # After so many observations, the lasting floors are half as high.

# Noise, as a share of the targets' whole variance.
INITIAL_NOISE = 0.6
REPEAT = 0.9  # An example repeats an earlier one if it is this similar.
PRIOR_REPEATS = 4.0  # How many repeats the overall noise counts for, beside those nearby.
LEAST_INDIVIDUALITY = 0.1  # How much peers differ, even where all have agreed.
NOISE_OF_A_TRY = 0.12  # The least that exploration assumes, so that it lets small doubts be.
NOISE_IN_A_LARGE_RANGE = 2.0  # The same where there is always one more value to try.

# The linear model, and its share in the blend.
LINEAR_PRIORS = 36.0, 14.0  # The summed variance of the shared weights, and of a peer's own.
LINEAR_PRECISION = 0.25  # An amount tells as much as the toss of a coin tells of its odds.
BLEND_PRIOR = 8.0  # As if the Gaussian process had been right about so many disagreements.
BLEND_FADE = 0.998

# The plain rates, and their share in a forecast.
CHANCE_OF_A_JUMP = 0.005  # In a peer's rates, at each meeting.
SURE_ODDS = 3.0  # At these log odds for or against the rates, the other side is not even asked.
MOST_ODDS = 8.0  # The log odds stay within this, so that the loser can come back.
LEAST_CHANCE = 0.05  # Added to each forecast that is scored, so that no one answer decides.

# Doing less with experience.
FULL_ATTENTION = 128  # Beyond so many observations, a sample of them will do for some purposes.
LEAST_SAMPLE = 0.125

# What keeps one peer from spoiling dealings with the others.
OUTLIER = 100  # Examples do not mix if the stakes of one are this many times the other's.
ABSURD = 1e6  # A range leaves out a number that lies this many times the usual distance off.

# Deciding.
TRIALS = 5  # Of a costly move that only reward() or the next encounter could repay.
PROMISING_TRIALS = 40  # While those seem to pay, they go on until the models can tell.
PATIENCE = 20  # After so many steps the worth of further rounds fades, so that deadlocks break.
