name(inffra).
version('0.2.0').
title('Conversation protocols as Prolog facts: interaction frames, and reasoning about them').
keywords([agents, protocols, negotiation, frames]).
