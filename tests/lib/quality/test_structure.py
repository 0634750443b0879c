from abstract.quality import structure


def test_heading_gaps_close_and_children_follow():
    text = "# T\n### A\n##### a\n```\n#### code\n```\n### B\n## C\n#### c\n"

    assert structure.with_even_headings(text) == "# T\n## A\n### a\n```\n#### code\n```\n## B\n## C\n### c\n"


def test_contents_go_above_the_first_section_with_working_anchors():
    rest = "## Run [it](a.md)\n### Notes\n## a[0] & `b[1]`\n## Notes\n"

    assert structure.with_contents(f"# T\nUse it for the job.\n{rest}") == (
        "# T\nUse it for the job.\n\n## Contents\n\n"
        f"- [Run it](#run-it)\n- [a\\[0\\] & `b[1]`](#a0--b1)\n- [Notes](#notes-1)\n\n{rest}"
    )


def test_another_language_gets_no_english_word():
    text = "# 題名\n\n## はじめに\n## つかいかた\n## まとめ\n"

    assert structure.with_contents(text).startswith("# 題名\n\n- [はじめに](#はじめに)\n")


def test_a_contents_section_is_not_doubled():
    text = "# T\n## Table of Contents\nA, then B.\n## A\n## B\n"

    assert structure.with_contents(text) == text
