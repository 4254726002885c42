"""A buyer with a store, on a network that repeats and swaps messages, and killed now and then.

The buyer is a process that answers one request a line. The network sends a request again if no
answer comes. All suppliers ship alike, so only the late rewards tell which is the best.
"""

import json
import random
import signal
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen

from measuring import show, timed

import inffra

FRAMES = Path(__file__).with_name("orders.pl")
FAULTY = {"acme": 0.35, "best": 0.02, "cheap": 0.5, "dodgy": 0.7}
"""The share of each supplier's goods that turn out to be faulty."""


def answer(buyer, kind, order, value):
    if kind == "open":
        if progress := buyer.progress(order):
            return [step.to_json() for step in progress.latest]
        goal = {"id": value, "sku": "bolt", "total": 9.5}
        supplier = buyer.choose(FAULTY, goal)
        steps = buyer.open(supplier, goal, order) if supplier else []
    elif kind == "hear":
        steps = buyer.hear(inffra.Step.from_json(value), order, id=value["id"])
    else:
        steps = buyer.reward(value, order) or []
    return [step.to_json() for step in steps]


def serve(store, seed):
    buyer = inffra.Agent("buyer", FRAMES, store=store, seed=int(seed))
    print("ready", flush=True)
    for line in sys.stdin:
        print(json.dumps(answer(buyer, *json.loads(line))), flush=True)


class Buyer:
    """The process, which is started again whenever it has died."""

    def __init__(self, store, seed):
        self.command = [sys.executable, __file__, store, str(seed)]
        self.deaths = 0
        self.start()

    def start(self):
        self.process = Popen(self.command, stdin=PIPE, stdout=PIPE, text=True)
        assert self.process.stdout.readline() == "ready\n"

    def ask(self, *request):
        while True:
            with suppress(BrokenPipeError):
                print(json.dumps(request), file=self.process.stdin, flush=True)
            if (line := self.process.stdout.readline()).endswith("\n"):
                return json.loads(line)
            self.stop()
            assert self.process.returncode == -signal.SIGKILL
            self.deaths += 1
            self.start()

    def stop(self):
        with suppress(BrokenPipeError):
            self.process.communicate()
        self.process.wait()


def shipment(order, row, draws):
    """The supplier's two messages, each perhaps twice, and perhaps the wrong way round."""
    about = {
        "sender": row["receiver"],
        "receiver": "buyer",
        "content": {"id": row["content"]["id"]},
    }
    rows = [about | {"performative": each, "id": f"{order} {each}"} for each in ("confirm", "ship")]
    rows = rows[::-1] if draws.random() < 0.1 else rows
    return rows + [each for each in rows if draws.random() < 0.1]


def run(seed, orders=1000, in_flight=20, kills=20):
    draws = random.Random(seed)
    doomed = set(draws.sample(range(3 * orders), kills))
    suppliers, rewards, queues = [], {}, {}
    answers, payments = defaultdict(set), defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        buyer, requests = Buyer(f"{folder}/buyer.db", seed), 0
        while queues or len(suppliers) < orders:
            if requests in doomed:  # It falls anywhere in one of the next few calls.
                threading.Timer(draws.uniform(0, 0.01), buyer.process.kill).start()
            requests += 1
            if len(queues) < in_flight and (order := len(suppliers)) < orders:
                # While no supplier seems worth it, the buyer puts the order off.
                for row in buyer.ask("open", order, uuid.UUID(int=draws.getrandbits(128)).hex):
                    suppliers.append(row["receiver"])
                    queues[order] = shipment(order, row, draws)
                if len(suppliers) > order or not queues:
                    continue
            if queue := queues[order := draws.choice(list(queues))]:
                row = queue.pop(0)
                replies = buyer.ask("hear", order, row)
                answers[row["id"]].add(json.dumps(replies))
                payments[order] |= {row["id"] for each in replies if each["performative"] == "pay"}
            else:
                rewards[order] = -9.5 if draws.random() < FAULTY[suppliers[order]] else 5.25
                buyer.ask("reward", order, rewards[order])
                del queues[order]
        buyer.stop()
        with inffra.Agent("buyer", FRAMES, store=f"{folder}/buyer.db") as agent:
            lost = sum(agent.earned(order) != reward for order, reward in rewards.items())
    return {
        "Kills": buyer.deaths,
        "Unpaid": sum(not payments[order] for order in range(orders)),
        "Paid twice": sum(len(each) > 1 for each in payments.values()),
        "Contradicted": sum(len(each) > 1 for each in answers.values()),
        "Rewards lost": lost,
        "Best, of the last 100": Counter(suppliers[-100:])["best"],
    }


def reopening(encounters):
    """One buyer's orders from ten suppliers, with the limits as they come."""
    figures, suppliers = {}, [f"supplier{number}" for number in range(10)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "buyer.db"
        buyer, start = inffra.Agent("buyer", FRAMES, store=path, seed=0), time.process_time()
        for order in range(1, encounters + 1):
            goal = {"id": uuid.uuid4().hex, "sku": "bolt", "total": 9.5}
            (step,) = buyer.open(suppliers[order % 10], goal, order)
            for row in shipment(order, step.to_json(), random.Random(0)):
                answer(buyer, "hear", order, row)
            if order in (encounters // 10, encounters):
                row = f"{order:,} encounters"
                figures[row, "ms an encounter"] = 1000 * (time.process_time() - start) / order
                buyer.close()
                figures[row, "MB"] = path.stat().st_size / 2**20
                seconds, buyer = timed(inffra.Agent, "buyer", FRAMES, store=path)
                figures[row, "Seconds to reopen"] = seconds
        buyer.close()
    return figures


if __name__ == "__main__" and sys.argv[1:]:
    serve(*sys.argv[1:])
elif __name__ == "__main__":
    show({(f"Seed {seed}", key): value for seed in range(5) for key, value in run(seed).items()})
    show(reopening(100_000))
