"""Small worlds and scripted peers, for tests that read as conversations."""

from functools import partial

import inffra

Agent = partial(inffra.Agent, seed=0)
"""Seeded, so that no test depends on luck."""

ERRAND = """
frame(errand, [{job(J)}, ask(A,B,J), agree(B,A,J), do(B,work(J))]).
frame(refuse, [ask(A,B,J), refuse(B,A,J)]).
action(_, work(J), [job(J)], []).
"""

HAGGLE = """
frame(open,                   [{split(X)}, offer(A,B,X), then(offered(A,B,X))]).
frame(take,   offered(A,B,X), [accept(B,A,X), do(A, divide(X))]).
frame(haggle, offered(A,B,X), [{split(Y), Y \\== X}, offer(B,A,Y), then(offered(B,A,Y))]).
action(_, divide(X), [split(X)], []).
split(X) :- between(1, 9, X).
utility(ann, do(_, divide(X)), X).
utility(bob, do(_, divide(X)), Rest) :- Rest is 10 - X.
"""

RALLY = """
frame(serve,            [ping(A,B), then(ball(B,A))]).
frame(return, ball(A,B), [ping(A,B), then(ball(B,A))]).
frame(leave,  ball(A,B), [private(tired), bye(A,B)]).
:- dynamic tired/0.
utility(Me, ping(Me,_), 1).
"""


class Scripted:
    """A peer whose `rule` gives its replies to each step."""

    def __init__(self, name, rule):
        self.name = name
        self.hear = rule

    def open(self, peer, goal=None):
        return []

    def act(self):
        return []

    def finished(self):
        return True


def worker(name, willing):
    """A peer for ERRAND, who does each job of which `willing` is true and refuses the rest."""

    def rule(step):
        if step.performative != "ask":
            return []
        about = f"{name},{step.sender},{step.content}"
        if willing(step.content):
            return [f"agree({about})", f"do({name},work({step.content}))"]
        return [f"refuse({about})"]

    return Scripted(name, rule)


def frame(explanation, name):
    return next(each for each in explanation.frames if each.frame == name)


def utilities(explanation, name):
    """The expected utility of each choice in one frame, by the values of its variables."""
    choices = frame(explanation, name).choices
    return {",".join(each.bindings.values()): each.expected_utility for each in choices}


def values(agent, goal):
    return [answer["X"] for answer in agent.query(goal)]


def memory_text(agent, folder):
    agent.save(folder / "seen.pl")
    return (folder / "seen.pl").read_text(encoding="utf-8")


def earnings(agent, peer, times):
    return [inffra.converse(agent, peer).rewards[agent.name] for _ in range(times)]


def customer(name, accepts):
    """A peer who answers each `ask` with `accept` or `reject`, as `accepts` says of its content."""

    def rule(step):
        if step.performative != "ask":
            return []
        answer = "accept" if accepts(step.content) else "reject"
        return [f"{answer}({name},{step.sender},{step.content})"]

    return Scripted(name, rule)


def selling(most):
    """A protocol for a `customer`, in which the seller asks a price up to `most`."""
    return f"""
frame(sell,    [{{between(1, {most}, P)}}, ask(A,B,P), accept(B,A,P)]).
frame(decline, [ask(A,B,P), reject(B,A,P)]).
utility(Me, accept(_,Me,P), P).
"""


def chances(move):
    """Of the replies to one move of an explanation."""
    return {reply.step: reply.probability for reply in move.replies}
