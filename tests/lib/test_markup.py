import random

from markdown_it import MarkdownIt

from abstract import markup

PIECES = [*"*_`[]()<>|#-+=~!&\\ \na1.", "```", "</script>", "&amp;", "1. ", "\x1b[31m", "http://x", "---"]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def hostile_texts():
    rng = random.Random(7)
    texts = ("".join(rng.choices(PIECES, k=rng.randrange(1, 10))) for _ in range(600))
    return [text for text in texts if markup.one_line(text)]


def inline(source):
    return [[(c.type, c.content) for c in t.children] for t in MARKDOWN.parse(source) if t.type == "inline"]


def test_escaped_text_stays_text_in_a_bullet_a_heading_and_a_cell():
    for text in hostile_texts():
        for form in ("- {}", "### {}", "| {} |\n|---|"):
            assert inline(form.format(markup.escape(text))) == [[("text", markup.one_line(text))]], (form, text)
        assert markup.unescape(markup.escape(text)) == markup.one_line(text)


def test_a_code_span_and_a_fence_hold_any_text():
    for text in hostile_texts():
        assert inline(f"x {markup.code(text)}") == [[("text", "x "), ("code_inline", markup.one_line(text))]]
        assert [(t.type, t.content) for t in MARKDOWN.parse(markup.fence(text))] == [("fence", text + "\n")]


def test_ordinary_names_are_left_alone():
    assert markup.escape("orchard:prune_tree-2 (v1.0)") == "orchard:prune_tree-2 (v1.0)"


def test_one_line_drops_terminal_codes_and_clips():
    assert markup.one_line("\x1b[31mred\x1b[0m\r\n\u202eline two", 10) == "red line…"
