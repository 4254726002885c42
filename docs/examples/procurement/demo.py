"""Start three suppliers and the buyer, kill the buyer twice, and read the suppliers' logs.

Run it in an empty folder, where it leaves the stores and logs.
"""

import sys
import sysconfig
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE, Popen

import inffra

HERE = Path(__file__).parent
INFFRA = Path(sysconfig.get_path("scripts")) / "inffra"
NAMES = "acme", "bargain", "deluxe"


def serve(name: str, stack: ExitStack) -> Popen[str]:
    options = f"--agent {name} --port 0 --store {name}.db --log {name}.jsonl".split()
    command = [INFFRA, "serve", HERE / "protocol.pl", HERE / "supplier.pl", *options]
    server = stack.enter_context(Popen(command, stdout=PIPE, text=True))
    stack.callback(server.terminate)
    return server


def buy(urls: list[str], kill_after: int | None) -> None:
    with Popen([sys.executable, HERE / "buyer.py", *urls], stdout=PIPE, text=True) as buyer:
        for line in buyer.stdout:
            if int(line.split()[0]) == kill_after:
                time.sleep(0.03)  # That is in the middle of the next order.
                buyer.kill()
                print(f"The buyer was killed after order {kill_after}")


def report() -> None:
    steps = [
        step
        for name in NAMES
        for each in inffra.read_log(f"{name}.jsonl").values()
        for step in each
    ]
    ids = {
        said: sorted(step.to_json()["content"]["id"] for step in steps if step.performative == said)
        for said in ("rfq", "order", "ship", "pay")
    }
    print("Requests:", len(set(ids["rfq"])))
    print("Ordered twice:", len(ids["order"]) - len(set(ids["order"])))
    print("Each shipment was paid once:", ids["ship"] == ids["pay"])
    orders = Counter(step.receiver for step in steps if step.performative == "order")
    print("Orders:", ", ".join(f"{name} {count}" for name, count in orders.most_common()))


if __name__ == "__main__":
    with ExitStack() as stack:
        servers = {name: serve(name, stack) for name in NAMES}
        urls = [f"{name}={each.stdout.readline().split()[-1]}" for name, each in servers.items()]
        for kill_after in 10, 30, None:
            buy(urls, kill_after)
    report()
