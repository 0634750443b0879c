from abstract.skill import commands
from abstract.text import shell


def test_a_path_that_was_made_absolute_still_finds_its_own_line():
    text = "- Count: `ls notes/open/*.md`\n- Look for drafts: `ls notes/drafts/*.md`\n"
    [step] = shell.steps("ls /srv/shop/notes/drafts/*.md")
    assert commands.akin(text, step)[0].start == 1
