"""A monitor keeps an erratic buyer within the protocol and its budget: `python guarded.py`."""

from collections.abc import Iterator
from pathlib import Path

import inffra

HERE = Path(__file__).parent


def model() -> Iterator[dict[str, object]]:
    """A stand-in for a language model, which would get the schema as its tool."""

    def row(performative: str, **content: object) -> dict[str, object]:
        return {
            "sender": "llm",
            "receiver": "acme",
            "performative": performative,
            "content": content,
        }

    many, few = [{"sku": "gear", "qty": 20}], [{"sku": "gear", "qty": 2}]
    yield row("rfq", id="A", items=many)
    yield row("rfq", id="A", items=many, due="2027-03-01")
    yield row("order", id="A", total=275)
    yield row("order", id="A", total=100)
    yield row("decline", id="A")
    yield row("rfq", id="B", items=few, due="2027-03-01")
    yield row("pay", id="B", amount=27.5)
    yield row("order", id="B", total=27.5)
    yield row("pay", id="B", amount=275)
    yield row("pay", id="B", amount=27.5)


def main() -> None:
    monitor = inffra.Monitor(HERE / "protocol.pl", HERE / "buyer.pl")
    acme = inffra.Agent("acme", HERE / "protocol.pl", HERE / "supplier.pl", seed=1)
    rows = model()
    for conversation in 1, 2:
        while not monitor.finished(conversation):
            row = next(rows)  # Give a real one monitor.schema("llm", conversation), and any reason.
            if verdict := monitor.submit(row, conversation):
                replies = acme.hear(inffra.Step.from_json(row), conversation)
                for reply in replies:
                    monitor.submit(reply, conversation)
                print("Sent", row["performative"], *(f"and got {each}" for each in replies))
            else:
                print("Refused:", verdict.reason)


if __name__ == "__main__":
    main()
