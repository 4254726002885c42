"""The authoring commands on 500 frames, start-up included. Each should take under 2 s."""

import tempfile
from pathlib import Path

from measuring import command_cost, show

PREFIX = "[request(ann,bob,give(item1,ann))]"


def protocol(frames: int) -> str:
    """Half the frames share one opening. The others form a ring of situations with exits."""
    stages = frames // 4
    lines = [
        ":- use_module(library(inffra)).",
        ":- dynamic has/2.",
        "action(G, give(I,To), [has(G,I), person(To), To \\== G], [-has(G,I), +has(To,I)]).",
        "utility(Me, do(_, give(_,Me)), 3).",
        "utility(Me, do(Me, give(_,_)), -1).",
        "person(ann). person(bob).",
        *(f"has(bob, item{n}). has(ann, thing{n})." for n in range(3)),
    ]
    for n in range(frames - 2 * stages):
        lines.append(
            f"frame(trade{n}, [request(A,B,X), {{can(A,Y)}}, propose{n}(B,A,Y), accept(A,B,Y),"
            f" do(B,X), do(A,Y), then(stage{n % stages}(A,B,X))])."
        )
    for n in range(stages):
        lines.append(
            f"frame(more{n}, stage{n}(A,B,X), [{{between(1,3,N)}}, offer(B,A,N), thank(A,B,X),"
            f" then(stage{(n + 1) % stages}(A,B,X))])."
        )
        lines.append(f"frame(quit{n}, stage{n}(A,B,X), [reject(B,A,X)]).")
    return "\n".join(lines)


def measure(frames: int = 500) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "frames.pl")
        file.write_text(protocol(frames))
        commands: dict[str, list[str | Path]] = {
            "check": ["check"],
            "draw as Mermaid": ["draw"],
            "draw as SVG": ["draw", "-o", file.with_suffix(".svg")],
            "draw as PNG": ["draw", "-o", file.with_suffix(".png")],
            "explain an opening": ["explain", "--agent", "ann", "--peer", "bob"],
            "explain a reply": ["explain", "--agent", "bob", "--peer", "ann", "--prefix", PREFIX],
        }
        return {
            f"{label}, {frames:,} frames (s)": command_cost(*command, file).seconds
            for label, command in commands.items()
        }


if __name__ == "__main__":
    show(measure())
