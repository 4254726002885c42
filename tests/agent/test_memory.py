"""Memory files: exact, atomic, read as data, and still of use after the frames are edited."""

import signal

import pytest

from agent.parties import ERRAND, HAGGLE, Agent, frame, memory_text, values, worker
from inffra import converse
from inffra.errors import FileError

KNOWLEDGE = """
:- dynamic job/1.
job(mow).
job(dig).
utility(ann, do(_,work(J)), Gain) :- atom_length(J, Gain).
"""
STORY = """
import sys, inffra
frames, folder, settings = sys.argv[1], sys.argv[2], eval(sys.argv[3])

def story(ann, bob, encounters):
    for number in range(encounters):
        if number % 7 == 6:
            ann.reset_knowledge(), bob.reset_knowledge()
        encounter = inffra.converse(*[(ann, bob), (bob, ann)][number % 2])
        if encounter.steps:
            for agent in ann, bob:
                agent.disclose(sum(encounter.rewards.values()) / 2)
        yield encounter

if sys.argv[4] == "first":
    pair = [inffra.Agent(n, frames, seed=len(n) + ord(n[0]), **settings) for n in ("ann", "bob")]
    list(story(*pair, 20))
    for agent in pair:
        agent.save(f"{folder}/{agent.name}.pl")
else:
    pair = [inffra.Agent(n, frames, memory=f"{folder}/{n}.pl", **settings) for n in ("ann", "bob")]
print(*map(repr, story(*pair, 40)), sep="\\n")
print(pair[0].consider("bob").to_dict())
"""


@pytest.mark.parametrize(
    "world, settings",
    [
        ("favours", {}),
        ("favours", {"peer_model": "paper"}),
        ("haggle", {"message_cost": 0.3, "filter": "faf"}),
    ],
    ids=str,
)
def test_restored_in_another_process_it_goes_on_identically(
    process, favours, prolog, tmp_path, world, settings
):
    frames = favours if world == "favours" else prolog(HAGGLE)
    first = process(STORY, frames, tmp_path, settings, "first", PYTHONHASHSEED="1")
    second = process(STORY, frames, tmp_path, settings, "second", PYTHONHASHSEED="2")
    assert first.stderr == second.stderr == ""
    assert second.stdout.splitlines() == first.stdout.splitlines()
    assert len(set(first.stdout.splitlines())) > 2


@pytest.fixture
def errand(prolog):
    return prolog(ERRAND, KNOWLEDGE)


@pytest.fixture
def ann(errand, tmp_path):
    """Ann after ten errands, with her memory in ann.pl."""
    ann = Agent("ann", errand)
    ann.tell("job(paint)")
    ann.forget("job(dig)")
    for _ in range(10):
        converse(ann, worker("bob", lambda job: job == "mow"))
    ann.save(tmp_path / "ann.pl")
    return ann


@pytest.fixture
def memory(ann, tmp_path):
    return tmp_path / "ann.pl"


def learned(agent, name="errand"):
    possible = frame(agent.consider("bob"), name)
    counts = values(agent, f"frame_counts({name},X)"), values(agent, f"frame_case({name},_,_,X)")
    return possible.q, [choice.expected_utility for choice in possible.choices], counts


def test_saving_what_was_restored_gives_the_same_file(ann, errand, memory, tmp_path):
    again = Agent("ann", errand, memory=memory)
    assert memory_text(again, tmp_path) == memory.read_text()
    assert values(again, "job(X)") == ["mow", "paint"]
    assert learned(again) == learned(ann)


def test_authored_cases_are_not_counted_twice(favours, tmp_path):
    Agent("bob", favours).save(tmp_path / "bob.pl")
    bob = Agent("bob", favours, memory=tmp_path / "bob.pl")
    assert values(bob, "frame_case(swap,_,_,X)") == ["3", "1", "5"]


def test_a_memory_reads_as_prolog_facts(ann, memory):
    goal = f"read_file_to_terms('{memory}', _Facts, []), member(X, _Facts)"
    facts = values(ann, goal)
    assert facts[0] == "memory_format(2)"
    assert len(facts) > 10
    assert not any(fact.name == ":-" for fact in facts)


def test_a_memory_that_went_through_a_windows_editor(ann, errand, memory):
    memory.write_bytes(memory.read_text().replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert learned(Agent("ann", errand, memory=memory)) == learned(ann)


@pytest.mark.parametrize(
    "handling, status", [("SIG_DFL", -signal.SIGXFSZ), ("SIG_IGN", 1)], ids=["killed", "disk full"]
)
def test_a_save_that_fails_part_way_leaves_the_previous_file(
    process, errand, memory, handling, status
):
    # Past this limit on file size, the system kills the writer or else refuses the write.
    code = f"""
        import resource, signal, sys, inffra
        ann = inffra.Agent("ann", sys.argv[1], memory=sys.argv[2])
        ann.tell("job(sweep)")
        signal.signal(signal.SIGXFSZ, signal.{handling})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
        try:
            ann.save(sys.argv[2])
        except inffra.InffraError as error:
            sys.exit(str(error))
    """
    before, files = memory.read_bytes(), set(memory.parent.iterdir())
    done = process(code, errand, memory)
    assert done.returncode == status
    assert memory.read_bytes() == before
    if status == 1:
        assert done.stderr.startswith(f"{memory}: cannot write")
        assert set(memory.parent.iterdir()) == files


def test_saving_into_a_missing_folder(ann, tmp_path):
    with pytest.raises(FileError, match="nowhere"):
        ann.save(tmp_path / "nowhere/ann.pl")


@pytest.mark.parametrize(
    "line",
    [":- open('{}', write, S), close(S).", "job(X) :- open('{}', write, X).", "q(a, b", "q(a)."],
    ids=["directive", "rule", "syntax", "unknown fact"],
)
def test_a_bad_line_is_named_and_never_runs(errand, memory, tmp_path, line):
    lines = memory.read_text().splitlines()
    lines.insert(4, line.format(tmp_path / "ran"))
    memory.write_text("\n".join(lines))
    with pytest.raises(FileError, match=f"{memory}:5: "):
        Agent("ann", errand, memory=memory)
    assert not (tmp_path / "ran").exists()


def test_a_memory_cut_at_any_line_is_refused(errand, memory):
    lines = memory.read_text().splitlines(keepends=True)
    for kept in 0, 1, 2, len(lines) // 2, len(lines) - 1:
        memory.write_text("".join(lines[:kept]))
        with pytest.raises(FileError, match="ann.pl"):
            Agent("ann", errand, memory=memory)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_spoiled_argument_is_refused_or_harmless_but_never_a_crash(ann, errand, memory):
    """Each argument of each kind of fact, in turn, becomes something else."""
    lines = memory.read_text().splitlines()
    facts = values(ann, f"read_file_to_terms('{memory}', _Facts, []), member(X, _Facts)")
    crashes = []
    for fact in {fact.name: fact for fact in facts}.values():
        for place in range(len(fact.args)):
            for junk in "f(x)", "-1", "9" * 400:
                parts = [*fact.args[:place], junk, *fact.args[place + 1 :]]
                line = f"{fact.name}({','.join(parts)})."
                memory.write_text("\n".join([*lines[:-1], line, lines[-1]]))
                try:
                    converse(Agent("ann", errand, memory=memory), worker("bob", bool))
                except FileError:
                    pass
                except Exception as error:
                    crashes.append(f"{line[:80]}: {error!r:.80}")
    assert crashes == []


def test_files_that_are_not_this_agents_memory(errand, memory):
    with pytest.raises(FileError, match="memory of ann"):
        Agent("bob", errand, memory=memory)
    with pytest.raises(FileError, match="not a memory"):
        Agent("ann", errand, memory=errand)


@pytest.mark.parametrize("version", ["3", "0", "two"])
def test_an_unknown_format_is_named_and_the_file_left_as_it_is(errand, memory, version):
    text = memory.read_text().replace("memory_format(2)", f"memory_format({version})")
    memory.write_text(text)
    with pytest.raises(FileError, match=f"ann.pl.*format {version}"):
        Agent("ann", errand, memory=memory)
    assert memory.read_text() == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "edited",
    [
        ERRAND.replace("J", "Job").replace("A,", "Asker,"),
        "\n".join(reversed(ERRAND.splitlines())),
        ERRAND.replace("{job(J)}", "{job(J), J \\== fly}"),
        "frame(greet, [hello(A,B), hello(B,A)])." + ERRAND,
    ],
    ids=["variables renamed", "frames reordered", "guard added", "frame added"],
)
def test_a_harmless_edit_keeps_all_that_was_learned(ann, prolog, memory, edited):
    again = Agent("ann", prolog(edited, KNOWLEDGE), memory=memory)
    assert learned(again)[1:] == learned(ann)[1:]
    if "greet" not in edited:  # The default state tells which frames are possible.
        assert learned(again) == learned(ann)


def test_a_renamed_frame_keeps_what_was_learned(ann, prolog, memory):
    with pytest.warns(UserWarning, match="errand.*chore"):
        again = Agent("ann", prolog(ERRAND.replace("errand", "chore"), KNOWLEDGE), memory=memory)
    assert learned(again, "chore") == learned(ann)


@pytest.mark.parametrize(
    "edited",
    [ERRAND.replace("agree(B,A,J)", "promise(B,A,J)"), ERRAND.replace("frame(errand", "% ")],
    ids=["changed", "removed"],
)
@pytest.mark.filterwarnings("error")
def test_what_no_longer_fits_is_reported_unused_and_kept(ann, errand, prolog, memory, edited):
    with pytest.warns(UserWarning, match="errand"):
        between = Agent("ann", prolog(edited, KNOWLEDGE), memory=memory)
    assert between.query("frame_case(errand,_,_,_)") == []
    assert values(between, "frame_counts(errand,X)") in ([], ["[0,0,0]"])
    between.save(memory)
    assert learned(Agent("ann", errand, memory=memory)) == learned(ann)


def test_new_facts_in_the_file_join_what_the_agent_came_to_know(prolog, memory):
    again = Agent("ann", prolog(ERRAND, KNOWLEDGE, "job(sweep)."), memory=memory)
    assert sorted(values(again, "job(X)")) == ["mow", "paint", "sweep"]


def test_knowledge_that_is_no_longer_dynamic_is_reported(prolog, memory):
    with pytest.warns(UserWarning, match="job/1"):
        again = Agent("ann", prolog(ERRAND, KNOWLEDGE.replace(":- dynamic", "%")), memory=memory)
    assert values(again, "job(X)") == ["mow", "dig"]


def test_a_memory_is_never_saved_over_the_agents_own_files(prolog):
    frames = prolog(ERRAND, KNOWLEDGE)
    before = frames.read_text()
    with pytest.raises(FileError, match="elsewhere"):
        Agent("ann", frames).save(frames)
    assert frames.read_text() == before


def test_an_edited_fact_is_not_joined_by_what_the_agent_made_of_the_old_one(prolog, tmp_path):
    ann = Agent("ann", prolog(ERRAND, KNOWLEDGE, ":- dynamic cash/1. cash(10)."))
    ann.forget("cash(_)"), ann.tell("cash(7)")
    ann.save(tmp_path / "ann.pl")
    richer = prolog(ERRAND, KNOWLEDGE, ":- dynamic cash/1. cash(20).")
    with pytest.warns(UserWarning, match="cash/1 has other facts"):
        ann = Agent("ann", richer, memory=tmp_path / "ann.pl")
    assert values(ann, "cash(X)") == ["20"]


@pytest.mark.parametrize(
    "text",
    [
        "worth(bob, kite, 9).\n",
        "memory_format(2).\nowner(ann).\nend_of_memory.\n",
        "memory_format(3).\nowner(bob).\nend_of_memory.\n",
        "\udcff\0",
    ],
    ids=["knowledge", "another's", "newer", "binary"],
)
def test_save_replaces_only_the_agents_own_memory(favours, tmp_path, text):
    bob, file = Agent("bob", favours), tmp_path / "file"
    file.write_bytes(contents := text.encode(errors="surrogateescape"))
    with pytest.raises(FileError, match="Save elsewhere"):
        bob.save(file)
    assert file.read_bytes() == contents
    for replaceable in "", "memory_format(1).\r\nowner(bob).\r\ncut":
        file.write_text(replaceable)
        bob.save(file)
        assert "end_of_memory" in file.read_text()
