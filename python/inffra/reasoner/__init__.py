"""The bridge to Prolog. All that is symbolic happens on the other side of it."""

from inffra.reasoner.engine import UNBOUNDED, call
from inffra.reasoner.program import Problem, Program
from inffra.reasoner.quoting import atom, string
from inffra.reasoner.terms import Step, Term

__all__ = ["UNBOUNDED", "Problem", "Program", "Step", "Term", "atom", "call", "string"]
