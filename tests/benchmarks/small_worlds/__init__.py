"""Small worlds whose best policy is known. Each is a plain frame file and a script for the peer.

No frame file has abstraction/3 or feature/4, and the learner is called "me". Tune a learner on the
`tuning` set only: the `held_out` set measures how it does on protocols that it was not tuned for.
"""

from small_worlds import (
    held_out_services,
    held_out_trade,
    tuning_chains,
    tuning_choices,
    tuning_context,
    tuning_deals,
    tuning_pricing,
    tuning_sequences,
)
from small_worlds.world import worlds_in

SETS = {
    "tuning": worlds_in(
        tuning_pricing,
        tuning_sequences,
        tuning_context,
        tuning_deals,
        tuning_choices,
        tuning_chains,
    ),
    "held_out": worlds_in(held_out_trade, held_out_services),
}
WORLDS = SETS["tuning"] | SETS["held_out"]
