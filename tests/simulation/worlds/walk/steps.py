import numpy as np


def walk(seed, length, drift):
    return np.cumsum(np.random.default_rng(seed).normal(drift, size=length))
