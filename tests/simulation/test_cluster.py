"""A real scheduler and real workers, each a process that listens on loopback only."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import inffra
from inffra.cli.new import new
from inffra.errors import InffraError

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client of two workers with two threads each. The tests use them up, in order."""
    home = tmp_path_factory.mktemp("cluster")
    meeting_point = ["--scheduler-file", str(home / "scheduler.json")]

    def start(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
        return subprocess.Popen([*command, *meeting_point], cwd=home, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "2", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=meeting_point[1], timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_scenario_and_a_users_file_travel_to_the_workers(cluster, walk, signals, command):
    start = walk.parent / "start.txt"
    start.write_text("50")
    settings = {"start": str(start), "signals": str(signals.folder)}
    sets = [f"--set={key}={value}" for key, value in settings.items()]
    sent = command("run", walk, *sets, "--scheduler", cluster.scheduler.address, "--json")
    assert str(walk) not in {folder for *_, folder in signals.started()}
    assert json.loads(sent.stdout) == inffra.run(walk, jobs=1, **settings).to_json()


def test_prolog_runs_on_threaded_workers(cluster, tmp_path):
    folder = tmp_path / "jobs"
    new(folder)
    (folder / "frames.pl").rename(tmp_path / "frames.pl")
    manifest = folder / "scenario.toml"
    manifest.write_text(manifest.read_text().replace('"frames.pl"', '"../frames.pl"'))
    there = inffra.run(folder, encounters=20, scheduler=cluster)
    here = inffra.run(folder, encounters=20, jobs=1)
    assert there.to_json() == here.to_json()
    assert there.records["paper"][0].files == here.records["paper"][0].files


def test_a_failure_names_the_users_own_file(cluster, walk, signals):
    signals.give("fail1")
    with pytest.raises(InffraError) as failure:
        inffra.run(walk, arms="level", signals=str(signals.folder), scheduler=cluster)
    assert str(failure.value).startswith(f"arm level, seed 0, run 1: {walk / 'world.py'}:")


def test_losing_a_worker_changes_nothing(cluster, walk, signals):
    options = {"over": {"length": [3, 4]}, "runs": 6, "signals": str(signals.folder)}
    signals.give("hold3")
    with ThreadPoolExecutor() as background:
        swept = background.submit(inffra.sweep, walk, scheduler=cluster, **options)
        try:
            os.kill(signals.await_run(3), signal.SIGKILL)
        finally:
            signals.withdraw("hold3")
    assert len(cluster.nthreads()) == 1
    assert swept.result().to_json() == inffra.sweep(walk, jobs=1, **options).to_json()


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_one_message(walk, monkeypatch, listening):
    monkeypatch.setattr("inffra.simulation.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InffraError, match=f"cannot reach a Dask scheduler at {address}"):
            inffra.run(walk, scheduler=address)


def test_a_cluster_object_serves_and_keeps_its_threads(walk):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "processes": False,
        "n_workers": 1,
    }
    options["protocol"] = "tcp://"
    with threadpool_limits(2), distributed.LocalCluster(**options) as local:
        before = [library["num_threads"] for library in threadpool_info()]
        assert inffra.run(walk, scheduler=local).to_json() == inffra.run(walk, jobs=1).to_json()
        assert [library["num_threads"] for library in threadpool_info()] == before
    with pytest.raises(InffraError, match="give a Dask client, cluster or address"):
        inffra.run(walk, scheduler=8786)
