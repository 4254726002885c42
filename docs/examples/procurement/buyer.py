"""Place 60 orders with suppliers behind A2A: `python buyer.py NAME=URL...`.

Kill it at any moment, and run it again. It goes on where it was.
"""

import asyncio
import random
import sys
import uuid
from datetime import date, timedelta
from pathlib import Path

import inffra
from inffra.adapters.a2a import Client

HERE = Path(__file__).parent


def request(number: int) -> dict[str, object]:
    draws = random.Random(number)
    return {
        "id": str(uuid.uuid4()),
        "items": [
            {"sku": "bolt", "qty": draws.randint(50, 80)},
            {"sku": "gear", "qty": draws.randint(5, 6)},
        ],
        "due": str(date.today() + timedelta(days=draws.randint(7, 30))),
        "note": f"Für Halle {draws.randint(1, 99)}. Ring twice!",
    }


async def main(suppliers: dict[str, str]) -> None:
    files = HERE / "protocol.pl", HERE / "buyer.pl"
    with inffra.Agent("buyer", *files, store="buyer.db", timeout=60) as buyer:
        async with Client(buyer, suppliers) as client:
            await client.resume()
            for number in range(1, 61):
                if not buyer.progress(number):
                    encounter = await client.converse(suppliers, request(number), number)
                    print(number, f"{encounter.rewards['buyer']:.2f}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(dict(argument.split("=", 1) for argument in sys.argv[1:])))
