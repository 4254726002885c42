"""Sequence diagrams, and the page that shows one for each protocol of the library.

Running this file as a script writes that page's sections anew.
"""

import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import inffra
from inffra.files import PROLOG
from inffra.protocol.drawing.graph import read_graph
from inffra.protocol.drawing.sequence import Arrow, sequence_diagram
from inffra.protocol.drawing.sequence_layout import lay_out_sequence
from inffra.simulation.starters import examples, protocol_comment

PAGE = Path(__file__).parents[2] / "docs/protocols.md"
LIBRARY = PROLOG / "inffra/protocols"


def rows(*files, **options):
    """The lines of the diagram, with roles by name and Mermaid's entities decoded."""
    text = inffra.draw(*files, sequence=True, **options)
    roles = dict(re.findall(r"participant (p\d+) as (.*)", text))
    text = re.sub(r"\bp\d+\b", lambda name: roles[name[0]], text).replace("<br>", " ")
    text = re.sub(r"#(\d+);", lambda code: chr(int(code[1])), text)
    return [line[4:] for line in text.splitlines()[1 + len(roles) :]]


def test_alternatives_nest_over_the_shared_prefix(prolog):
    file = prolog("""
        action(_, work(_), [], []).
        frame(done,    [ask(A,B,X), {X = 1}, agree(B,A), do(B,work(X))]).
        frame(agreed,  [ask(A,B,X), {X = 1}, agree(B,A)]).
        frame(refused, [ask(P,Q,_), refuse(Q,P)]).
    """)
    assert rows(file) == [
        "A->>B: ask(X)",
        "alt done, agreed",
        "    Note over B: {X=1}",
        "    B->>A: agree",
        "    alt done",
        "        B->>B: do(work(X))",
        "    else agreed",
        "        Note over A,B: the end",
        "    end",
        "else refused",
        "    B->>A: refuse",
        "end",
    ]


def test_roles_keep_their_lifelines_through_situations_and_loops(prolog):
    file = prolog("""
        frame(open,                   [offer(A,B,X), then(offered(A,B,X))]).
        frame(take,   offered(P,Q,Z), [accept(Q,P,Z), then(agreed(Q,P))]).
        frame(haggle, offered(P,Q,Z), [offer(Q,P,Z), then(offered(Q,P,Z))]).
        frame(part,   agreed(A,B),    [bye(A,B)]).
    """)
    assert rows(file) == [
        "A->>B: offer(X)",
        "Note over A,B: then(offered(A,B,X))",
        "loop offered(A,B,Z)",
        "    alt take",
        "        B->>A: accept(Z)",
        "        Note over A,B: then(agreed(B,A))",
        "    else haggle",
        "        B->>A: offer(Z)",
        "        Note over A,B: then(offered(B,A,Z))",
        "    end",
        "end",
        "opt agreed(B,A)",
        "    B->>A: bye",
        "end",
    ]


def test_any_order_is_a_par_with_the_guard_before_it_outside(prolog):
    file = prolog("""
        frame(f, [go(A,B), {1 < 2}, any_order([[{2 < 3}, a(B,A), b(B,A)], [c(B,A)]]), bye(A,B)]).
    """)
    assert rows(file) == [
        "A->>B: go",
        "Note over B: {1<2}",
        "par any_order",
        "    Note over B: {2<3}",
        "    B->>A: a",
        "    B->>A: b",
        "and",
        "    B->>A: c",
        "end",
        "A->>B: bye",
    ]
    assert re.findall(r"list (\d) of 2<br>(?:.*>)?(\w)", inffra.draw(file)) == [
        ("1", "a"),
        ("1", "b"),
        ("2", "c"),
    ]


def test_an_any_order_in_which_frames_part_is_marked(prolog):
    file = prolog("frame(f, [any_order([[a(A,B)], [b(A,B)]])]). frame(g, [a(A,B), c(A,B)]).")
    assert [row.strip() for row in rows(file) if "Note" in row] == [
        "Note over A: any_order in some frames, list 1 of 2",
        "Note over A: any_order, list 2 of 2",
    ]


def test_steps_count_what_an_agent_saw(favours, tmp_path):
    ann = inffra.Agent("ann", favours)
    ann.learn_from({"1": ["request(ann,bob,tea)", "reject(bob,ann,tea)"]})
    ann.save(tmp_path / "ann.pl")
    counted = [row.strip() for row in rows(favours, memory=tmp_path / "ann.pl") if "×1" in row]
    assert counted == ["A->>B: request(X) ×1", "B->>A: reject(X) ×1"]


def test_names_stay_text(prolog, tmp_path):
    name = '<b>$$x$$ & "q"; end #1; %% wrap:'
    file = prolog(f"frame('{name}\\n', [say('a;b', B, '</text>')]). frame(g, [no('a;b', B)]).")
    mermaid = inffra.draw(file, sequence=True, output=tmp_path / "names.svg")
    assert rows(file)[:2] == [f"alt {name}", "    'a;b'->>B: say('</text>')"]
    assert not re.search(r'[<$%&";#]', re.sub(r"#\d+;", "", mermaid))
    texts = {text.text for text in ElementTree.parse(tmp_path / "names.svg").findall("{*}text")}
    assert {"'a;b'", f"alt [{name} ]", "say('</text>')"} <= texts


@pytest.mark.parametrize("name", ["escrow", "iterated_contract_net", "recruiting"])
def test_boxes_are_apart_and_arrows_join_their_lifelines(name):
    diagram = sequence_diagram(read_graph(LIBRARY / f"{name}.pl", roles=True))
    page = lay_out_sequence(diagram)
    for a, b in combinations(page.boxes, 2):
        assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top
    assert all(0 < box.left < box.right < page.width for box in page.boxes)
    assert all(box.bottom < page.height for box in page.boxes)
    xs = [line.points[0][0] for line in page.lines[: len(diagram.roles)]]
    assert [(line.points[0][0], line.head[0][0]) for line in page.lines if line.head] == [
        (xs[row.sender], xs[row.receiver]) for row in diagram.rows if isinstance(row, Arrow)
    ]


def test_a_long_frame_is_painted(prolog, tmp_path):
    steps = ",".join(f"m{n}(A,B)" for n in range(150))
    inffra.draw(prolog(f"frame(f, [{steps}])."), sequence=True, output=tmp_path / "long.png")
    with Image.open(tmp_path / "long.png") as image:
        assert image.height > 30 * 150
        assert image.convert("L").getextrema()[0] < 60  # Only text is that dark.


def current_page():
    page = PAGE.read_text(encoding="utf-8").partition("\n## ")[0]
    for name in examples():
        comment = "\n".join(line[2:] for line in protocol_comment(name))
        summary, _, supplied = comment.partition("\n\n")
        page += f"\n## {name}\n\n{summary.replace('  ', ' ')}\n\n"
        for line in supplied.splitlines():
            predicate, _, remark = line.strip().partition("  ")
            page += f"- `{predicate}`: {remark.strip()}\n" if remark else f"- `{predicate}`\n"
        page += f"\n```mermaid\n{inffra.draw(LIBRARY / f'{name}.pl', sequence=True)}```\n"
    return page


def test_the_page_of_protocols_is_current():
    assert PAGE.read_text(encoding="utf-8") == current_page(), f"Run {__file__} as a script"


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
