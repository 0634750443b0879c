from datetime import timedelta

import pytest

from abstract import clock, schemas, store
from abstract.changes import ledger
from abstract.runs.stored import lessons
from support.audits import BODY, LINE, choice, lesson
from support.ranked import skill
from support.repos import commit_all, git, write
from support.sessions import stored_bytes

WISHES = ("could you link the changelog", "where do I see what changed?", "Bitte mit Link zur Historie")
STEP = "2. Tell the user the version."


@pytest.fixture
def wishes(desk):
    return {desk.ran(words): words for words in WISHES}


def first_evidence(desk):
    return desk.ranking()["opportunities"][0]["evidence"][0]


def test_a_lesson_becomes_evidence_with_its_count_and_line(desk, wishes):
    plain = desk.ran()
    assert desk.ranking()["opportunities"] == []

    result = desk.record([*wishes, plain[:8]], lesson(wishes, fix="Link it.", mood="any key"), flags=["--json"])

    assert schemas.problems("audit", result.json) == []
    write(desk.file, desk.file.read_text().replace("# Ship\n", "# Ship\n\nA new line.\n"))
    ranking = desk.ranking()
    assert schemas.problems("improve_skills", ranking) == []
    (found,) = ranking["opportunities"]
    assert (found["type"], found["metric"], found["action"]) == ("lesson", "in 3 of 4 runs", "act")
    (evidence,) = found["evidence"]
    assert (evidence["kind"], evidence["line"], evidence["quote"]) == ("lesson", LINE + 2, STEP)
    assert evidence["runs"] == list(wishes)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda run: lesson({run: "please link it all"}), "lesson 2: the quote 'please link it all' is not in run"),
        (lambda run: lesson({run: WISHES[1]}), "is not in run"),  # another run's words
        (lambda run: lesson({run: STEP}), "is not in run"),  # the skill's own words
        (lambda run: lesson({run: "person, next:"}), "is not in run"),  # only our label
        (lambda run: lesson({"0123456789abcdef": WISHES[0]}), "'0123456789abcdef' is no run of this skill"),
        (lambda run: lesson({run: WISHES[0]}, line=99), "line 99 is not in the file, which has 8 lines"),
        (lambda run: lesson({run: WISHES[0]}, line=0), "line 0 is not in the file"),
        (lambda run: lesson({run: WISHES[0]}, text="make build"), f"is stale: it now reads '{STEP}'"),
        (lambda run: lesson({run: WISHES[0]}, same_as="e000000"), "which is no id in the packet"),
        (lambda run: lesson({run: WISHES[0]}, pattern="zebra"), "matches none of the runs that it cites"),
    ],
)
def test_one_bad_lesson_is_refused_with_its_cause_and_nothing_is_stored(desk, wishes, change, problem):
    result = desk.record(list(wishes), lesson(wishes), change(next(iter(wishes))))

    assert (result.code, problem in result.err) == (1, True), result.err
    ranking = desk.ranking()
    assert (ranking["opportunities"], ranking["doubtful_corrections"], len(desk.packet()["runs"])) == ([], 3, 3)


def test_a_line_that_moved_since_the_packet_is_stale(desk, wishes):
    desk.packet()
    write(desk.file, desk.file.read_text().replace("# Ship\n", "# Ship\nA new line.\n"))

    assert "line 8 is stale: the file has changed there" in desk.record(list(wishes), lesson(wishes)).err


@pytest.mark.parametrize("quote", ["$: make build", "MAKE   build", "could you … changelog", "Version 2 is out."])
def test_a_quote_may_be_copied_as_the_digest_has_it(desk, quote):
    run = desk.ran(WISHES[0])

    assert desk.record([run], lesson({run: quote})).code == 0


@pytest.mark.parametrize(
    ("quote", "code"), [("'where do I see what changed?'", 0), ("'it's", 2), ("*alias", 2), ("[1, 2]", 2), ("no", 1)]
)
def test_an_answer_may_be_yaml_as_an_editor_saves_it(desk, wishes, quote, code):
    run = list(wishes)[1][:8]
    text = f"skill: ship\nruns: [{run}]\nlessons:\n- lesson: No link\n  line: 8\n  citations:\n  - run: {run}\n"
    answer = write(desk.project / "answer.yaml", f"\ufeff{text}    quote: {quote}\n".replace("\n", "\r\n"))

    assert desk.job("audit", "--record", answer).code == code


def test_nothing_is_read_twice_without_new_runs(desk):
    runs = [desk.ran() for _ in range(15)]

    assert "There is nothing to change." in desk.record(desk.packet()["runs"]).out

    assert (desk.job("audit", "--json").json["packets"], desk.ranking()["to_improve"]) == ([], [])
    assert runs[-1] in desk.packet("--again")["runs"]
    new = desk.ran()
    assert desk.packet()["runs"] == [new]


def test_a_lesson_shares_the_entry_of_its_signal_and_one_edit_answers_both(desk):
    runs = [desk.begin("and link the changelog").bash("make build").say().traces()[0].id for _ in range(4)]

    desk.record(runs[:2], lesson(dict.fromkeys(runs[:2], "link the changelog")))

    (found,) = desk.ranking()["opportunities"]
    assert (found["type"], found["frequency"]) == ("repeated_instruction", 4)
    assert [each["kind"] for each in found["evidence"]] == ["lesson", "repeated-instruction"]
    desk.job("apply_proposals", choice(desk.propose((found["evidence"][0]["id"], STEP, "2. Link it."))), "--yes")
    assert (desk.ranking()["opportunities"], desk.waiting()) == ([], [])


def test_noise_waits_until_a_new_run_shows_it(desk):
    def asked():
        return desk.begin("and link the changelog").bash("make build").say().traces()[0].id

    runs = [asked() for _ in range(4)]

    desk.record(runs, noise=[{"id": first_evidence(desk)["id"], "why": "It is the request itself."}])

    desk.ran()
    assert [each["held"] for each in desk.waiting()] == ["an audit found it to be noise: It is the request itself."]
    asked()
    assert len(desk.ranking()["opportunities"]) == 1


def test_a_pattern_counts_runs_that_were_not_read(desk):
    runs = [desk.ran(words) for words in ("a changelog?", "", "the changelog too", "")]

    desk.record(runs[:2], lesson({runs[0]: "a changelog?"}, pattern="^person.*changelog"))

    assert desk.ranking()["opportunities"][0]["metric"] == "in 2 of 4 runs"
    with store.connect() as db:
        assert list(lessons.sightings(db, "ship").values()) == [{runs[0]: True, runs[1]: False}]


def test_the_remarks_that_were_shown_are_settled(desk, wishes):
    ids = {each["words"]: each["id"] for each in desk.job("corrections", "--json").json["corrections"]}
    assert f"person, next [{ids[WISHES[2]]}]: {WISHES[2]}" in desk.packet()["text"]
    assert "is no remark's id" in desk.record(list(wishes), corrections=["0123456789"]).err

    desk.record(list(wishes), corrections=[ids[WISHES[2]]])

    assert desk.job("corrections", "--json").json["waiting"] == 0
    outcomes = {run["id"]: run["outcome"] for run in desk.job("runs", "--json").json["runs"]}
    assert [outcomes[run] for run in wishes] == ["success", "success", "failure"]


def test_after_a_change_each_later_run_is_asked_about_and_the_next_ranking_opens_with_the_verdict(desk):
    before = {desk.ran(words): words for words in WISHES * 2}
    desk.record(list(before), lesson(before))
    evidence = first_evidence(desk)
    desk.job("apply_proposals", choice(desk.propose((evidence["id"], STEP, "2. Link it."))), "--yes")
    desk.time = clock.now() + timedelta(minutes=1)
    later = [desk.ran(text=BODY.replace(STEP, "2. Link it.")) for _ in range(8)]

    question = desk.packet()["text"].partition("## To answer")[2]
    assert evidence["id"] in question and all(run[:8] in question for run in later)
    assert desk.record(later, follow_ups=[{"id": evidence["id"], "absent": later}]).code == 0

    with store.connect() as db:
        expected = {**dict.fromkeys(before, True), **dict.fromkeys(later, False)}
        assert lessons.sightings(db, "ship") == {evidence["signature"]: expected}
    assert desk.job("improve_skills").out.startswith("Earlier changes:\n- ship, Edit 1: improved")


def test_forgetting_a_project_forgets_its_lessons(desk, wishes):
    desk.record(list(wishes), lesson(wishes, "Marmalade is wanted."))

    desk.job("forget", "--yes")

    assert not any(word in stored_bytes(desk.config) for word in (b"Marmalade", b"Historie"))


def test_capitals_are_refused(desk, wishes):
    desk.record(list(wishes), lesson(wishes))

    result = desk.propose((first_evidence(desk)["id"], STEP, "2. ALWAYS link the changelog."))

    assert result.code == 1 and "give the rule its reason" in result.err


def test_one_call_applies_what_was_chosen_and_declines_the_rest(desk, wishes):
    notes = skill(desk.project, "notes", BODY, "Writes notes. Use when asked for notes.")
    other = {desk.ran(words, "notes"): words for words in WISHES}
    commit_all(desk.project)
    desk.record(list(wishes), lesson(wishes), lesson(dict.fromkeys(wishes, "make build"), "It is slow.", LINE - 1))
    desk.record(list(other), lesson(other), skill="notes")
    found = {(o["skill"], o["evidence"][0]["line"]): o["evidence"][0] for o in desk.ranking()["opportunities"]}
    link, slow, in_notes = found["ship", LINE], found["ship", LINE - 1], found["notes", LINE]
    ship = choice(desk.propose((link["id"], STEP, "2. Link it."), (slow["id"], "make build", "make quick")))
    second = choice(desk.propose((in_notes["id"], STEP, "2. Link them."), name="notes"))

    result = desk.job("apply_proposals", f"{ship}:1", second, "--decline", f"{ship}:2", "--commit", "--yes")

    assert result.code == 0, result.err
    assert "make build`.\n2. Link it." in desk.file.read_text() and "2. Link them." in notes.read_text()
    assert git(desk.project, "log", "--format=%s").count("improve(") == 2
    with store.connect() as db:
        assert ledger.load(db, "ship")[0].context["Addresses"] == link["signature"]
    assert [each["evidence"][0]["id"] for each in desk.waiting()] == [slow["id"]]


def test_a_proposal_shows_each_invisible_character_that_it_would_write(desk, wishes):
    desk.record(list(wishes), lesson(wishes))

    proposal = desk.propose((first_evidence(desk)["id"], "Tell the user", "Tell\u200b the\u202e user\U000e0041"))

    for shown in (proposal.out, desk.job("apply_proposals", choice(proposal)).out):
        assert "+2. Tell<U+200B> the<U+202E> user<U+E0041> the version." in shown


def test_a_proposal_whose_file_has_changed_is_not_applied(desk, wishes):
    desk.record(list(wishes), lesson(wishes))
    handle = choice(desk.propose((first_evidence(desk)["id"], "Tell the user", "Show the user")))
    edited = write(desk.file, desk.file.read_text().replace("the version.", "the date.")).read_text()

    result = desk.job("apply_proposals", handle, "--yes")

    assert (result.code, desk.file.read_text()) == (1, edited) and "not the diff that was shown" in result.out
