"""check, draw, shell and explain, as commands. The docs run their everyday use."""

import json
import os
import subprocess
import sys

import pytest

import inffra
from inffra.reasoner import atom


def command(*arguments, stdin="", **environment):
    done = subprocess.run(
        [sys.executable, "-c", "from inffra.cli import main; main()", *arguments],
        input=stdin,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert "Traceback" not in done.stderr
    return done


def test_check_prints_json_and_fails_on_errors(prolog):
    file = prolog("frame(f, [{gone}, a(A,B)]).")
    done = command("check", file, "--json")
    [problem] = json.loads(done.stdout)["problems"]
    assert done.returncode == 1
    assert problem.pop("message").startswith("frame f: gone/0")
    assert problem == {"severity": "error", "file": str(file), "line": 2}


def test_check_fails_on_a_conversation_that_does_not_conform(favours, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text(
        "conversation,sender,receiver,performative,content\n"
        "1,ann,bob,request,tea\n1,bob,ann,reject,tea\n2,ann,bob,accept,tea\n"
    )
    done = command("check", favours, "--log", log, "--json")
    report = json.loads(done.stdout)["log"]
    assert (done.returncode, report["conversations"], report["conforming"]) == (1, 2, 1)


def test_mine_and_check_read_a_services_log(tmp_path):
    rows = (
        {"trace": {"id": n}, "from": a, "to": b, "performative": act, "content": f'{{"id": {n}}}'}
        for n in range(20)
        for a, b, act in [("ann", "bob", "ask"), ("bob", "ann", "tell")]
    )
    log, frames = tmp_path / "log.jsonl", tmp_path / "mined.pl"
    log.write_text("".join(json.dumps(row) + "\n" for row in rows))
    options = "--column conversation=trace.id --column sender=from --column receiver=to"
    options = [*options.split(), "--content", "json"]
    assert command("mine", log, "-o", frames, *options).returncode == 0
    assert "tell(B,A,json{id:Id})" in frames.read_text()
    assert "20 of 20 conversations" in command("check", frames, "--log", log, *options).stdout
    assert "Name it with --log" in command("check", frames, *options).stderr


def test_the_shell_queries_a_memory_in_an_awkward_place_and_locale(favours, tmp_path):
    folder = tmp_path / 'Zoë\'s "own" $work'
    folder.mkdir()
    file = folder / "my frames.pl"
    text = favours.read_text() + "\nperson('Zoë').\n"
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    bob = inffra.Agent("bob", file, seed=0, peer_model="paper")
    bob.hear("request(ann,bob,tea)")
    bob.tell("has('Zoë',kite)")
    bob.save(folder / "bob.pl")
    query = "once((q(_,Frame,_,_), frame_counts(Frame,N), has(Who,kite), person(Who))).\n"
    done = command("shell", file, "--memory", folder / "bob.pl", stdin=query, LC_ALL="C")
    assert done.stdout.split("\n")[:3] == ["Frame = refuse,", "N = [10,1],", "Who = 'Zoë'."]
    assert done.stderr == ""


def test_the_shell_reports_errors_and_still_prompts(prolog):
    done = command("shell", prolog("frame(f, [{gone}, a(A,B)])."), stdin="X is 6*7.\n")
    assert "frames1.pl:2: frame f: gone/0 is not defined" in done.stderr
    assert "X = 42." in done.stdout


def test_the_shell_takes_in_an_edited_file(prolog):
    file = prolog("frame(f, [a(_,_)]).")
    edit = f"append({atom(str(file))}), writeln('frame(g, [b(_,_)]).'), told"
    # As make/0 does, short of rewriting the index of the system's library.
    reload = f"consult({atom(str(file))}), list_void_declarations"
    done = command("shell", file, stdin=f"{edit}, {reload}, findall(F, frame_counts(F,_), All).\n")
    assert ("All = [f,g]." in done.stdout, done.stderr) == (True, "")


def test_the_shell_says_how_to_install_prolog(favours, tmp_path):
    done = command("shell", favours, PATH=str(tmp_path))
    assert done.returncode == 1
    assert "apt install" in done.stderr


def test_explain_gives_the_worked_examples_expected_utilities(favours):
    settings = ["--set", "peer_model=paper", "--set", "gamma=0.9"]
    done = command("explain", favours, "--agent", "ann", "--peer", "bob", *settings, "--json")
    [swap] = [frame for frame in json.loads(done.stdout)["frames"] if frame["frame"] == "swap"]
    expected = {choice["bindings"]["X"]: choice["expected_utility"] for choice in swap["choices"]}
    assert expected == pytest.approx({"give(bike,ann)": 3.019565, "give(tent,ann)": 1.460473})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["--set", "gama=1"], "Did you mean 'gamma'?"), (["--prefix", "[ask(ann"], "cannot read")],
)
def test_explain_names_a_mistake(favours, arguments, words):
    done = command("explain", favours, "--agent", "bob", "--peer", "ann", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert words in done.stderr


def test_no_control_character_reaches_the_terminal(favours, tmp_path):
    odd = "\x1b[2J\x9b\u202e"
    log = tmp_path / f"log{odd}.csv"
    rows = [f'"c{odd}\nfake",ann,bob,ask{odd},"\'{odd}\'"', f'"c{odd}\nfake",cy,dee,ask,']
    log.write_text("\n".join(["conversation,sender,receiver,performative,content", *rows]))
    for arguments in (
        ["check", favours, "--log", log],
        ["mine", log],
        ["check", tmp_path / odd],
        ["explain", favours, "--agent", f"a{odd}", "--peer", "bob"],
    ):
        done = command(*arguments)
        shown = done.stdout + done.stderr
        assert "\\x1b" in shown and "\nfake" not in shown
        assert shown.replace("\n", "").isprintable()


def test_a_picture_that_cannot_be_written_leaves_the_old_one(favours, tmp_path, process):
    code = """
        import resource, sys, inffra
        inffra.draw(sys.argv[1], output=sys.argv[2])
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        inffra.draw(sys.argv[1], output=sys.argv[2])
    """
    assert "cannot write" in process(code, favours, tmp_path / "d.png").stderr
    assert (tmp_path / "d.png").read_bytes().endswith(b"IEND\xaeB`\x82")
