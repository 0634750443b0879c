from abstract.skill import commands
from abstract.text import shell


def test_a_path_that_was_made_absolute_still_finds_its_own_line():
    text = "- Count: `ls notes/open/*.md`\n- Look for drafts: `ls notes/drafts/*.md`\n"
    [step] = shell.steps("ls /srv/shop/notes/drafts/*.md")
    assert commands.akin(text, step)[0].start == 1


def test_a_lettered_item_in_a_fence_gives_a_command_and_each_module_is_another_job():
    text = "```\n  a. python -m shop.cli.pack out/\n  b. python -m shop.cli.sign out/\n```\n"
    [signs], [other] = shell.steps("python -m shop.cli.sign dist/"), shell.steps("python -m shop.cli.list")
    assert ([given.start for given in commands.akin(text, signs)], commands.akin(text, other)) == ([2], [])
