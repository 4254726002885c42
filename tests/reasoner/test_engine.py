"""The embedded engine behaves itself in its host's process."""

import resource
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from inffra import Term
from inffra.reasoner import Program

START = """
import sys, inffra
try:
    print(inffra.Agent("bob", sys.argv[1]).query("has(bob,X)")[0]["X"])
except inffra.InffraError as error:
    sys.exit(str(error))
"""


def test_threads_may_call_at_once(favours):
    program = Program(favours)
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: program.query(f"member(X, [{n}, f({n})])"), range(400))
    assert list(answers) == [[{"X": f"{n}"}, {"X": f"f({n})"}] for n in range(400)]


def test_short_lived_threads_leave_no_engine_behind(favours):
    program = Program(favours)
    count = "aggregate_all(count, thread_property(_, id(_)), X)"
    before = int(program.query(count)[0]["X"])
    for _ in range(50):
        thread = threading.Thread(target=program.query, args=["true"])
        thread.start()
        thread.join()
    assert int(program.query(count)[0]["X"]) <= before + 1


def test_the_engine_outlives_the_thread_that_started_it(process, favours):
    code = """
        import sys, threading, inffra
        agents = []
        thread = threading.Thread(target=lambda: agents.append(inffra.Agent("bob", sys.argv[1])))
        thread.start(); thread.join()
        print(len(agents[0].query("has(_,X)")))
    """
    done = process(code, favours)
    assert (done.returncode, done.stdout, done.stderr) == (0, "4\n", "")


def test_many_calls_leak_neither_atoms_nor_strings(favours):
    program = Program(favours)

    def atoms():
        return int(program.query("garbage_collect_atoms, statistics(atoms, X)")[0]["X"])

    before, peak = atoms(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for number in range(20_000):
        Term.read(f"word{number}{'x' * 400}")
    assert atoms() < before + 5000
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < peak * 1.2


def test_leaving_with_a_message_prints_only_that(process, favours):
    done = process(START + "sys.exit('goodbye')", favours)
    assert (done.returncode, done.stdout, done.stderr) == (1, "bike\n", "goodbye\n")


def test_importing_the_package_does_not_start_prolog(process):
    code = "import sys, inffra; inffra.Agent; print('pyswip' in sys.modules)"
    assert process(code).stdout == "False\n"


def test_a_missing_engine_gets_one_message(process, favours, tmp_path):
    # pyswip finds a system-wide library whatever PATH says, unless it is told where to look.
    (tmp_path / "boot.prc").touch()
    done = process(START, favours, SWI_HOME_DIR=str(tmp_path), LIBSWIPL_PATH="/nowhere.so")
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "apt install swi-prolog" in message


def test_a_stale_home_gets_one_message(process, favours):
    done = process(START, favours, SWI_HOME_DIR="/nowhere")
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "SWI_HOME_DIR" in message


def test_the_users_init_file_changes_nothing(process, favours, tmp_path):
    init = tmp_path / "swi-prolog/init.pl"
    init.parent.mkdir()
    init.write_text(
        ":- set_prolog_flag(double_quotes, codes).\n"
        "has(bob, intruder).\nmember(_, _) :- fail.\nframe(intruder, [hi(a,b)]).\n"
    )
    done = process(START, favours, XDG_CONFIG_HOME=str(tmp_path))
    assert (done.stdout, done.stderr) == ("bike\n", "")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_limits_hold_in_a_child_process(process, favours, method):
    code = """
        import sys, multiprocessing, inffra
        inffra.Agent("ann", sys.argv[1])
        loop = f'''
        import inffra
        try:
            inffra.Agent("bob", {sys.argv[1]!r}, max_inferences=10**6).query("repeat, fail")
        except inffra.InffraError as error:
            print(type(error).__name__, flush=True)
        '''
        child = multiprocessing.get_context(sys.argv[2]).Process(target=exec, args=[loop, {}])
        child.start(); child.join(30); child.kill()
    """
    assert process(code, favours, method).stdout == "LimitError\n"


def test_ctrl_c_reaches_python_and_the_engine_goes_on(process, favours):
    code = """
        import os, signal, sys, threading, inffra
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bob = inffra.Agent("bob", sys.argv[1], max_inferences=10**6)
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            while True:
                bob.query("forall(between(1, 100000, _), true)")
        except KeyboardInterrupt:
            print(len(bob.query("has(_,X)")))
    """
    done = process(code, favours)
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_files_as_people_save_them_in_an_ascii_locale(process, favours, tmp_path):
    folder = tmp_path / 'Zoë\'s "own" \\ $files'
    folder.mkdir()
    text = favours.read_text().replace("bike", "vélo").replace("\n", "\r\n")
    (folder / "frames é.pl").write_bytes(text.encode("utf-8-sig"))
    code = """
        import sys, inffra
        ann, bob = (inffra.Agent(name, sys.argv[1], seed=1) for name in ["ann", "bob"])
        print(ascii(inffra.converse(ann, bob).steps).replace("v\\\\xe9lo", "bike"))
        bob.save(sys.argv[2])
        again = inffra.Agent("bob", sys.argv[1], memory=sys.argv[2])
        print(again.query("has(X,Y)") == bob.query("has(X,Y)"))
    """
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    clean = process(code, favours, tmp_path / "clean.pl")
    odd = process(code, folder / "frames é.pl", folder / "mémoire.pl", **locale)
    assert (odd.stdout, odd.stderr) == (clean.stdout, "")
    assert "give(bike,ann)" in odd.stdout and odd.stdout.endswith("True\n")
