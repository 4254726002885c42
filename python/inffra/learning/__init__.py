"""Learning, in numpy alone: SMDP Q-learning, Boltzmann choice, peer models, reward filters."""
