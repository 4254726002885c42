"""Two default agents haggle over three issues, with few deals and with many."""

import tempfile
from pathlib import Path
from statistics import fmean

from measuring import show, timed

import inffra

FRAMES = """
:- use_module(library(inffra)).
frame(open,                     [{deal(X)}, offer(A,B,X), then(offered(A,B,X,1))]).
frame(take,   offered(A,B,X,_), [accept(B,A,X)]).
frame(haggle, offered(A,B,_,N), [{N < 5, M is N+1, deal(Y)}, offer(B,A,Y), then(offered(B,A,Y,M))]).
utility(ann, accept(_,_,d(P,Q,R)), U) :- top(T), U is (6*P + 3*Q + R) / T.
utility(bob, accept(_,_,d(P,Q,R)), U) :- top(T), U is 10 - (P + 3*Q + 6*R) / T.
"""
WAYS = {
    "ranges": "deal(d(P,Q,R)) :- top(T), between(0,T,P), between(0,T,Q), between(0,T,R).",
    "lists": "deal(d(P,Q,R)) :- top(T), numlist(0,T,L), member(P,L), member(Q,L), member(R,L).",
}


def haggle(path, encounters):
    pair = [inffra.Agent(name, path, seed=seed) for seed, name in enumerate(["ann", "bob"])]
    return [inffra.converse(*pair[:: (-1) ** number]).rewards for number in range(encounters)]


def measure(encounters=200):
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frames.pl")
        for way, top in ("ranges", 2), ("ranges", 30), ("lists", 30):
            path.write_text(f"{FRAMES}{WAYS[way]}\ntop({top}).\n")
            seconds, rewards = timed(haggle, path, encounters)
            row, late = f"{(top + 1) ** 3:,} deals, as {way}", rewards[encounters // 2 :]
            figures[row, "ms an encounter"] = 1000 * seconds / encounters
            figures[row, "Joint utility, of 15"] = fmean(sum(each.values()) for each in late)
    return figures


if __name__ == "__main__":
    show(measure())
