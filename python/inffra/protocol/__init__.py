"""Tools for a protocol itself, with no agent: check it, draw it, test logs on it, mine it."""
