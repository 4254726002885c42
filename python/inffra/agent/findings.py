"""Which attributes matter to a peer's replies, put as rules of thumb."""

from collections.abc import Iterable, Iterator

import numpy as np

from inffra.agent.explanation import Finding
from inffra.learning.examples import Example, target_matrix
from inffra.learning.filters import Floats
from inffra.learning.models import Answers

_SIGNIFICANT = 11.0
"""χ² with one degree of freedom, at about one chance in a thousand."""


def findings(model: Answers, questions: Iterable[str], peer: str) -> list[Finding]:
    """For each attribute that the model relies on, the split that best tells the replies apart."""
    found = []
    for question in questions:
        if examples := model.examples(question, peer):
            answers, targets = target_matrix(examples)
            counts = np.array([example.count for example in examples])
            splits: dict[float, Finding] = {}
            values = [name for name in examples[-1].attributes if name[0] != "~"]
            for name in dict.fromkeys(
                [*values, *model.regression(question).process.relevance.strong]
            ):
                each = _splits(name, examples, answers, targets, counts)
                if (best := max(each, key=lambda split: split[0], default=None)) is not None:
                    splits.setdefault(round(best[0], 6), best[1])
            ranked = sorted(splits, reverse=True)
            found += [splits[strength] for strength in ranked[:3] if strength > _SIGNIFICANT]
    return found


def _splits(
    name: str, examples: list[Example], answers: list[str], targets: Floats, counts: Floats
) -> Iterator[tuple[float, Finding]]:
    values = np.array([example.attributes.get(name, 0.0) for example in examples], object)
    overall = counts @ targets / counts.sum()
    shown = name.strip("~#").replace(":.", ", part ").replace(":", "")
    numeric = name[-1] == "#"
    # An example that was merged from different answers may lie on the wrong side of a limit.
    unmixed = np.array([not (numeric and example.scatter) for example in examples])
    for value in dict.fromkeys(values[unmixed].tolist()):
        inside = values <= value if numeric else values == value
        sizes = counts[inside].sum(), counts[~inside].sum()
        if sizes[1]:
            within = counts[inside] @ targets[inside] / sizes[0]
            beyond = counts[~inside] @ targets[~inside] / sizes[1]
            index = int((within - beyond).argmax())
            variance = overall[index] * (1 - overall[index]) * (1 / sizes[0] + 1 / sizes[1])
            condition = f"up to about {value:,.6g}" if numeric else f"for {value or 'none'}"
            finding = Finding(shown, condition, answers[index], within[index], beyond[index])
            yield (within[index] - beyond[index]) ** 2 / max(variance, 1e-12), finding
