"""Two processes trade favours over a loopback socket: `python sockets.py`.

The wire format is a line of Prolog text for each step, and an empty line to pass the turn.
"""

import socket
from multiprocessing import get_context
from pathlib import Path

import inffra

FRAMES = Path(__file__).with_name("favours.pl")
LONGEST_LINE = 64 * 1024
PATIENCE = 30  # seconds


def talk(agent: inffra.Agent, connection: socket.socket, steps: list[inffra.Step] | None) -> None:
    """Take turns until the encounter is over. `steps` are the first to send, if the agent opens."""
    connection.settimeout(PATIENCE)
    with connection, connection.makefile("r", encoding="utf-8") as lines:
        try:
            while True:
                if steps is not None:
                    for step in steps:
                        print(step, flush=True)
                    connection.sendall("".join(f"{step}\n" for step in [*steps, ""]).encode())
                    if agent.finished():
                        return
                steps, heard = [], False
                while line := lines.readline(LONGEST_LINE).strip():
                    steps += agent.hear(line)  # A peer's text is only ever read, never run.
                    heard = True
                if not heard:  # The peer has passed, or hung up.
                    steps = agent.act(wait=False) or agent.silence()
        except (inffra.InffraError, OSError, UnicodeError) as error:
            print(f"{agent.name} hangs up: {error}")
            agent.silence()


def ask(address: tuple[str, int]) -> None:
    ann = inffra.Agent("ann", FRAMES, seed=1)
    talk(ann, socket.create_connection(address), ann.open("bob", goal="give(bike,ann)"))


def main() -> None:
    bob = inffra.Agent("bob", FRAMES, seed=2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        other = get_context("spawn").Process(target=ask, args=[server.getsockname()])
        other.start()
        talk(bob, server.accept()[0], None)
        other.join()
    print("bob has", *sorted(answer["X"] for answer in bob.query("has(bob,X)")))


if __name__ == "__main__":
    main()
