import shutil

import pytest

from support.curating import STANDING, STEPS, WORDINGS, asked, installed, session, weekly_report


def test_a_request_in_three_sessions_comes_with_its_instructions_and_commands(config, project, found):
    weekly_report(config, project)

    (new,) = found()["new_skills"]

    assert (new["summary"], new["sessions"], new["projects"]) == (WORDINGS[0], 3, [str(project)])
    assert [each["text"] for each in new["instructions"]] == STANDING.rstrip(".").split(". ")
    assert [each["command"] for each in new["commands"]] == list(STEPS)


@pytest.mark.parametrize(
    "wordings",
    [
        (
            "今週の在庫レポートを作成して公開して",
            "在庫レポートを作成して公開してください",
            "先週の在庫レポートを作成、公開",
        ),
        ("生成并发布本周库存报告", "请生成并发布库存报告", "生成并发布库存报告吧"),
        (
            "Veröffentliche den Lagerbericht der Woche",
            "bitte veröffentliche den Lagerbericht",
            "veröffentliche Lagerbericht",
        ),
    ],
)
def test_in_any_language(config, project, found, wordings):
    for day, wording in enumerate(wordings):
        asked(config, project, day + 1, wording)

    assert [each["sessions"] for each in found()["new_skills"]] == [3]


def test_a_fork_and_a_repeat_within_one_session_add_no_session(config, project, found):
    first = asked(config, project, 3, WORDINGS[0]).user(WORDINGS[1]).bash(STEPS[0]).bash(STEPS[1]).say()
    asked(config, project, 2, WORDINGS[2])
    shutil.copy(first.path, first.path.with_name("fork.jsonl"))

    assert found()["new_skills"] == []


def test_a_command_that_failed_is_not_offered_as_the_way(config, project, found):
    for day, wording in enumerate(WORDINGS):
        made = session(config, project, day + 1).user(wording).bash("stockctl export --all", "no", error=True)
        made.bash(STEPS[0]).bash(STEPS[1]).say()

    assert [each["command"] for each in found()["new_skills"][0]["commands"]] == list(STEPS)


@pytest.mark.parametrize(
    ("prompt", "steps"),
    [
        ("go ahead", STEPS),
        ("yes, commit", ("git status", "git add -A", "git commit -m x")),
        ("Commit and push all changes", ("git status", "git add -A", "git commit -m x", "git push")),
        ("the unit tests are failing again on main, fix them", ("npm test", "npm run lint", "npm test")),
        ("what does the stock report show", ()),
        ("Implement the following plan:\n\nPublish the weekly stock report", STEPS),
        ("<app_notice>\nFiles are attached.\n</app_notice>\n\nPublish the stock report", STEPS),
        ("TypeError: cannot read the weekly stock report\n    at render (report.js:3)", STEPS),
    ],
)
def test_what_is_no_candidate(config, project, found, prompt, steps):
    for day in range(6):
        asked(config, project, day + 1, prompt, steps)

    assert found()["new_skills"] == []


@pytest.mark.parametrize(("days_apart", "expected"), [(0.005, 0), (2, 1)])
def test_a_loop_sends_its_prompt_minutes_apart_and_a_person_pastes_it_on_other_days(
    config, project, found, days_apart, expected
):
    checklist = (
        f"{WORDINGS[0]}. {STANDING} Sort the rows by supplier name. Round every figure to whole units. Sign it off."
    )
    for turn in range(4):
        asked(config, project, 1 + turn * days_apart, f"{checklist} Keep a copy in the archive folder.")

    assert len(found()["new_skills"]) == expected


def test_the_persons_words_are_found_behind_an_applications_block(config, project, found):
    for day, wording in enumerate(WORDINGS):
        asked(
            config, project, day + 1, f"<app_notice>\nYou work in workspace {day}. Rename it.\n</app_notice>\n{wording}"
        )

    assert sorted(found()["new_skills"][0]["requests"]) == sorted(WORDINGS)


def test_a_brief_that_answers_a_skill_is_a_request_and_a_choice_is_not(config, project, found):
    for day, wording in enumerate(WORDINGS):
        made = session(config, project, day + 1).typed("helper", "Ask what to do.").say("What shall we do?")
        made.user(f"{wording}. {STANDING}").bash(STEPS[0]).bash(STEPS[1]).say("Which shelf do you want?")
        made.user("the upper left shelf").bash("shelfctl pick upper").bash("shelfctl show").say()

    assert [(each["sessions"], each["said_to"]) for each in found()["new_skills"]] == [(3, "helper")]


def test_where_a_skill_exists_it_is_a_miss_instead(config, project, found):
    weekly_report(config, project)
    installed(project / ".claude", "stock-report", "Inventory figures.", f"```bash\n{STEPS[0]}\n```\n", days_old=0)

    result = found()

    assert (result["new_skills"], [(each["skill"], each["sessions"]) for each in result["missed"]]) == (
        [],
        [("stock-report", 3)],
    )


def test_the_period_counts_and_older_sessions_are_pointed_to(config, project, job, found):
    weekly_report(config, project)

    assert found("--days", 8)["new_skills"] == []
    assert "--days 0" in job("curate", "--days", 8).out


def test_a_no_holds_until_as_many_sessions_again(config, project, job, found):
    weekly_report(config, project)
    job("curate", "--decline", found()["new_skills"][0]["id"])
    asked(config, project, -0.1, WORDINGS[0])

    assert (found()["new_skills"], len(found("--again")["new_skills"])) == ([], 1)
    assert ["1 that you have answered" in (out := job("curate").out), "No request" in out] == [True, False]
    asked(config, project, -0.2, WORDINGS[1])
    asked(config, project, -0.3, WORDINGS[2])
    assert found()["new_skills"][0]["sessions"] == 6


FETCHING = ("gh pr view 7", "gh api repos/shop/pulls/7/comments", "git diff", "git add -A", "git push")


def worked_on(made, project, name):
    for _ in range(4):
        made.bash("make test")
    return made.ask("Edit", file_path=f"{project}/{name}.py", new_string="x").result().say()


def test_the_commands_that_served_them_join_requests_whose_words_differ(config, project, found):
    wordings = (
        "nitbot left remarks overnight",
        "go through whatever remarks came from our friend nitbot",
        "are the remarks by that tiresome nitbot valid",
        "nitbot has opinions again, sort the remarks",
        "anything real among nitbot findings",
    )
    for day, wording in enumerate(wordings):
        asked(config, project, day + 1, wording, FETCHING)
    asked(config, project, 1, "how much does nitbot cost", ("cat prices.txt",))

    assert [sorted(each["requests"]) for each in found()["new_skills"]] == [sorted(wordings)]


def test_requests_that_share_only_their_opening_earn_no_skill(config, project, found):
    for day, steps in enumerate([("gh issue view 1", "make a"), ("gh issue view 2", "make b"), ("cat x", "make c")]):
        asked(config, project, day + 1, f"please take a look at https://example.com/{day}", steps)

    assert found()["new_skills"] == []


def test_what_only_ever_follows_a_request_is_its_last_step(config, project, found):
    for made in weekly_report(config, project):
        made.user("archive the ledger").bash("ledgerctl archive").bash("ls").say()

    (new,) = found("--all")["new_skills"]

    assert new["then"] == [{"text": "archive the ledger", "sessions": 3, "commands": ["ledgerctl archive"]}]


def test_a_brief_is_known_under_another_opening_and_keeps_its_curt_sentences(config, project, found):
    openings = (*WORDINGS, "we owe the depot their overdue inventory figures again")
    for day, opening in enumerate(openings):
        asked(config, project, day + 1, f"{opening}. {STANDING} Do not guess.")

    (new,) = found()["new_skills"]

    assert (new["sessions"], new["instructions"][-1]) == (4, {"text": "Do not guess", "sessions": 4})


def test_what_is_added_to_different_jobs_is_a_standing_instruction(config, project, job, found):
    for day, task in enumerate(["speed up the basket", "rename the invoice table", "translate the footer"]):
        worked_on(session(config, project, day + 1).user(f"{task}, keep the lockfile untouched"), project, day)

    (new,) = found()["new_skills"]

    assert (new["summary"], new["home"], new["commands"]) == ("keep the lockfile untouched", "claude-md", [])
    assert "Standing instruction" in job("curate").out
    job("curate", "--handled", new["id"])
    session(config, project, -0.1).user("shrink the logo, keep the lockfile untouched").say()
    assert [each["verdict"] for each in job("verdicts", "--json").json["curated"]] == ["came_back"]


@pytest.mark.parametrize(("afterwards", "homes"), [(True, ["claude-md"]), (False, [])])
def test_so_is_a_reminder_that_comes_after_other_work(config, project, found, afterwards, homes):
    for day, task in enumerate(["basket", "invoices", "footer", "search", "login"]):
        made = session(config, project, day + 1)
        if afterwards:
            made.user(task).say()
        worked_on(made.user("does the translation catalogue need new entries?"), project, day)

    assert [each["home"] for each in found()["new_skills"]] == homes


def test_a_message_that_is_pasted_to_talk_about_it_is_no_brief(config, project, found):
    message = "Stopped by hook: the till is open.\nClose the drawer to continue.\nPress any key to return."
    for day in range(6):
        asked(config, project, day + 1, f"this wording seems clumsy\n{message}", ())

    assert found("--all")["new_skills"] == []


def test_a_group_that_grows_is_named_by_its_plainest_request(config, project, found):
    wordy = (
        "remarks concern zeroing secret keys, says nitbot",
        "layout overflow upset nitbot badly, many remarks",
        "audit time: nitbot dislikes migrations, weigh remarks",
        "nitbot flagged stale caching among several remarks",
        "remarks regarding uploads arrived overnight by nitbot",
        "tiresome opinions, nitbot again grumbling long remarks",
    )
    for day, wording in enumerate(wordy):
        asked(config, project, day + 2, wording, ("tracker open", *(FETCHING if day < 4 else ())))
    asked(config, project, 1, "remarks from nitbot", FETCHING)

    (new,) = found()["new_skills"]

    assert (new["sessions"], new["summary"]) == (7, "remarks from nitbot")
    assert {"git diff", "git add", "git push"} & {each["job"] for each in new["commands"]} == {"git push"}
