"""Limits hold whatever a program does, and the host's process is left as it was."""

import shutil
import subprocess

import pytest

import inffra
from inffra.errors import LimitError

GREET = "frame(greet, [hello(A,B), {g}, hello(B,A)]). loop :- loop."


@pytest.mark.parametrize(
    "rule",
    [
        "g :- catch(loop, _, fail).",
        "g :- catch(loop, _, true), loop.",
        "g :- repeat, catch(loop, _, fail).",
        "g :- catch(loop, _, g).",
        "g :- catch((repeat, fail), _, (repeat, fail)).",
    ],
)
def test_a_program_cannot_catch_the_limit(prolog, rule):
    bob = inffra.Agent("bob", prolog(GREET, rule), max_inferences=10**5)
    with pytest.raises(LimitError, match="inferences"):
        bob.hear("hello(ann,bob)")
    assert bob.query("X = 1") == [{"X": "1"}]


@pytest.mark.parametrize("goal", ["repeat, fail", "repeat, catch((repeat, fail), _, fail)"])
def test_ctrl_c_ends_an_endless_query(process, favours, goal):
    code = """
        import os, signal, sys, threading, inffra
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bob = inffra.Agent("bob", sys.argv[1], max_inferences=2**60)
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            bob.query(sys.argv[2])
        except KeyboardInterrupt:
            print(len(bob.query("has(_,X)")))
    """
    done = process(code, favours, goal)
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_a_child_that_is_forked_during_a_call_works_or_fails_at_once(process, favours):
    code = """
        import os, sys, threading, time, inffra
        busy, stop = inffra.Agent("bob", sys.argv[1]), threading.Event()
        def work():
            with busy._lock:
                while not stop.is_set():
                    busy.query("numlist(1, 100000, _L), sum_list(_L, _)")
                    time.sleep(0.001)
        (thread := threading.Thread(target=work)).start()
        time.sleep(0.1)
        if not (child := os.fork()):
            print(inffra.Agent("bob", sys.argv[1]).hear("request(ann,bob,tea)"), flush=True)
            try:
                busy.query("true")
            except inffra.InffraError as error:
                print("forked" in str(error), flush=True)
            os._exit(0)
        os.waitpid(child, 0); stop.set()
    """
    assert process(code, favours).stdout == "['reject(bob,ann,tea)']\nTrue\n"


@pytest.mark.skipif(not shutil.which("locale"), reason="needs a list of locales")
def test_the_locale_stays_as_it_was(process, favours):
    listed = subprocess.run(["locale", "-a"], capture_output=True, text=True).stdout.split()
    code = """
        import locale, sys, inffra
        before, leave = locale.setlocale(locale.LC_ALL), sys.exit
        inffra.Agent("bob", sys.argv[1])
        print(locale.setlocale(locale.LC_ALL) == before, sys.exit is leave)
    """
    name = next(name for name in reversed(listed) if name.lower().endswith(("utf8", "utf-8")))
    assert process(code, favours, LC_ALL=name).stdout == "True True\n"


def test_the_users_init_file_is_not_loaded(process, favours, tmp_path):
    (tmp_path / "swi-prolog").mkdir()
    (tmp_path / "swi-prolog/init.pl").write_text(":- op(700, xfx, owes), writeln(hello).\n")
    code = "import inffra; print(inffra.Term.read('owes(a,b)'))"
    assert process(code, XDG_CONFIG_HOME=str(tmp_path)).stdout == "owes(a,b)\n"


@pytest.mark.parametrize("first", ["import pyswip", "pass"])
def test_a_host_that_uses_pyswip_is_left_alone(process, favours, tmp_path, first):
    code = f"""
        import sys, inffra
        {first}
        bob = inffra.Agent("bob", sys.argv[1], max_stack=2**22)
        bob.hear("request(ann,bob,tea)")
        from pyswip import Prolog
        for goal in (
            "numlist(1, 8000000, _L), length(_L, _), fail ; true",
            "op(700, xfx, owes)",
            "at_halt(writeln(bye))",
            f"open('{{sys.argv[2]}}', write, _S), write(_S, kept), fail ; true",
        ):
            list(Prolog.query(goal))
        for answer in Prolog.query("member(X, [1])"):
            print(inffra.Term.read("owes(a,b)"), flush=True)
    """
    done = process(code, favours, tmp_path / "notes")
    assert (done.returncode, done.stdout, done.stderr) == (0, "owes(a,b)\nbye\n", "")
    assert (tmp_path / "notes").read_text() == "kept"


def test_an_exit_handler_can_still_save(process, favours, tmp_path):
    code = """
        import atexit, sys, inffra
        atexit.register(lambda: bob.save(sys.argv[2]))
        bob = inffra.Agent("bob", sys.argv[1])
    """
    assert process(code, favours, tmp_path / "bob.pl").stderr == ""
    assert "owner(bob)" in (tmp_path / "bob.pl").read_text()


def test_a_flag_holds_for_its_own_agent_alone(prolog):
    half = "frame(f, [ask(A,B), {X is 1/2}, half(B,A,X)]). utility(_, half(_,_,X), X)."
    exact = inffra.Agent("bob", prolog(":- set_prolog_flag(prefer_rationals, true).", half))
    plain, later = (inffra.Agent("bob", prolog(half)) for _ in range(2))
    later.query("set_prolog_flag(prefer_rationals, true)")
    answers = [agent.hear("ask(ann,bob)")[0].content for agent in (exact, plain, later)]
    assert answers == ["1r2", "0.5", "1r2"]
