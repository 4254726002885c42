"""Pictures show the merged graph, and keep users' text as text."""

import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from PIL import Image

import inffra
from inffra.errors import FileError
from inffra.protocol.drawing.graph import read_graph
from inffra.protocol.drawing.layout import lay_out

HAGGLE = """
    frame(open,                   [offer(A,B,X), then(offered(A,B,X))]).
    frame(take,   offered(P,Q,Z), [accept(Q,P,Z), then(agreed(P,Q))]).
    frame(haggle, offered(A,B,X), [{between(1,2,Y), Y \\== X}, offer(B,A,Y), then(offered(B,A,Y))]).
    frame(again,  agreed(A,B),    [offer(A,B,X), then(offered(A,B,X))]).
    frame(part,   agreed(A,B),    [bye(A,B)]).
"""


def edges(mermaid):
    """Each edge as (label, arrow, label), with Mermaid's entities decoded."""
    labels = {
        name: re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label.replace("<br>", " "))
        for name, label in re.findall(r'(n\d+)[(\[]+"(.*)"', mermaid)
    }
    arrows = re.findall(r"(n\d+) (\S+) (n\d+)", mermaid)
    return [(labels[start], arrow, labels[end]) for start, arrow, end in arrows]


def test_shared_prefixes_are_merged_whatever_the_variables_are_called(prolog):
    file = prolog("""
        frame(yes,   [ask(A,B,X), agree(B,A,X)]).
        frame(other, [ask(P,Q,R), agree(Q,P,X)]).
        frame(short, [ask(A,B,_)]).
    """)
    assert edges(inffra.draw(file)) == [
        ("start", "-->", "ask(A,B,X)"),
        ("ask(A,B,X)", "-->", "agree(B,A,X)"),
        ("agree(B,A,X)", "-->", "yes"),
        ("ask(A,B,X)", "-->", "agree(B,A,X2)"),
        ("agree(B,A,X2)", "-->", "other"),
        ("ask(A,B,X)", "-->", "short"),
    ]


def test_a_shared_step_shows_each_frames_guard(prolog):
    file = prolog("frame(f, [{X = 1}, a(A,B,X)]). frame(g, [private(X = 2), a(A,B,X)]).")
    assert edges(inffra.draw(file))[0][2] == "{X=1} or private(X=2) a(A,B,X)"


def test_a_then_leads_back_to_its_situation(prolog):
    drawn = edges(inffra.draw(prolog(HAGGLE)))
    assert [(start.split()[0], end) for start, arrow, end in drawn if arrow == "-.->"] == [
        ("open", "offered(P,Q,Z)"),
        ("take", "agreed(A,B)"),
        ("haggle", "offered(P,Q,Z)"),
        ("again", "offered(P,Q,Z)"),
    ]


def test_edges_count_what_an_agent_saw_and_not_the_authored_cases(favours, tmp_path):
    ann = inffra.Agent("ann", favours)
    refused = ["request(ann,bob,tea)", "reject(bob,ann,tea)"]
    ann.learn_from({"1": refused, "2": refused, "3": [refused[0], "stop(bob,ann)"]})
    ann.save(tmp_path / "ann.pl")
    drawn = edges(inffra.draw(favours, memory=tmp_path / "ann.pl"))
    assert [(arrow, end) for _, arrow, end in drawn if arrow != "-->|0|"] == [
        ("-->|3|", "request(A,B,X)"),
        ("-->|2|", "reject(B,A,X)"),
        ("-->|2|", "refuse"),
    ]


def test_names_stay_text(prolog, tmp_path):
    name = '<b>$x$ & "q" `c` #1; *a* _u_ %%'
    file = prolog(f"frame('{name}', [say('Zoë O''Neil', '</text>')]).")
    mermaid = inffra.draw(file, output=tmp_path / "names.svg")
    shown = ["start", "say('Zoë O\\'Neil','</text>')", name]
    assert [end for _, _, end in edges(mermaid)] == shown[1:]
    assert not re.search(r"[<$`*%&]", mermaid)
    texts = ElementTree.parse(tmp_path / "names.svg").findall("{*}text")
    assert [text.text for text in texts] == shown


def test_boxes_are_apart_and_on_the_page_and_no_line_crosses_one(prolog):
    page = lay_out(read_graph(prolog(HAGGLE, f"frame(long, [say(A,B,{'x' * 120})]).")))
    boxes = [(box.left, box.top, box.right, box.bottom) for box in page.boxes]

    def overlap(a, b):
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    assert all(right < page.width and bottom < page.height for _, _, right, bottom in boxes)
    for line in page.lines:
        for (x1, y1), (x2, y2) in pairwise(line.points):
            stroke = min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)
            assert not any(overlap(stroke, box) for box in boxes)


@pytest.mark.parametrize("frames", [1, 300])
def test_a_png_is_painted(prolog, tmp_path, frames):
    file = prolog(*(f"frame(f{n}, [ask(A,B), reply{n}(B,A)])." for n in range(frames)))
    inffra.draw(file, output=tmp_path / "graph.PNG")
    with Image.open(tmp_path / "graph.PNG") as image:
        assert image.height > 30 * frames
        assert image.convert("L").getextrema()[0] < 60  # Only text is that dark.


def test_a_frame_may_be_long(prolog):
    steps = ",".join(f"m{n}(A,B)" for n in range(300))
    assert len(edges(inffra.draw(prolog(f"frame(f, [{{a \\== b}}, {steps}]).")))) == 301


def test_mistakes_are_named_and_overwrite_nothing(prolog, favours, tmp_path):
    file = prolog("fact.")
    for arguments, options, words in [
        ([favours], {"output": file}, "must end in .svg, .png or .mmd"),
        ([favours], {"output": tmp_path / "no" / "graph.png"}, "cannot write"),
        ([favours], {"memory": file}, "frames1.pl:1: this is not a memory file"),
        ([file], {}, "no frame to draw"),
    ]:
        with pytest.raises(FileError, match=words):
            inffra.draw(*arguments, **options)
    assert file.read_text().endswith("fact.\n")
