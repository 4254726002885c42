"""Run the benchmarks, each in a fresh process, and print their figures as Markdown."""

import argparse
import os
import platform
import re
import subprocess
import sys
import time
from importlib import metadata
from pathlib import Path

FOLDER = Path(__file__).parent
NAMES = sorted({path.stem for path in FOLDER.glob("*.py")} - {"__main__", "measuring"})
PACKAGES = "pyswip", "numpy", "negmas", "agentspeak", "spade"


def processor():
    cpuinfo = Path("/proc/cpuinfo")
    found = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    return found[1] if found else platform.processor() or platform.machine()


def version(package):
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"


def machine():
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    swipl = subprocess.check_output(["swipl", "--version"], text=True).split()[2]
    packages = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return (
        f"{processor()}, {os.cpu_count()} cores, {gigabytes:.0f} GB, {platform.system()}.\n"
        f"Python {platform.python_version()}, SWI-Prolog {swipl}, {packages}."
    )


def succeeds(name):
    """Run one benchmark. Only its tables go to stdout."""
    print(f"\n## {name}", flush=True)
    start = time.monotonic()
    # Idle BLAS threads would add to the CPU time.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    status = subprocess.call([sys.executable, FOLDER / f"{name}.py"], env=environment)
    print(f"\n({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)
    return status == 0


def main():
    parser = argparse.ArgumentParser("python tests/benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := [name for name in names if name not in NAMES]:
        parser.error(f"no benchmark is named {unknown[0]}. Choose from {', '.join(NAMES)}")
    print(machine())
    if failed := [name for name in names if not succeeds(name)]:
        sys.exit(f"error: these benchmarks failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
