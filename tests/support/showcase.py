"""A made-up skill with twelve runs, judged and observed as real ones are. The README's picture shows it."""

from collections import Counter
from datetime import timedelta

from abstract import clock, store
from abstract.runs import facts
from abstract.runs.patterns import signals
from abstract.runs.stored import history, lessons
from abstract.session import Session
from support import judged
from support.repos import write

HEAD = "---\nname: release\ndescription: Publishes a new version. Use when asked to release or ship.\n---\n"
BODY = """# Release

1. Run `make test`, and stop at the first failure.
2. Run `make backup` before you touch the database.
3. Write the release notes from the merged pull requests.
4. Run `npm run deploy -- --env staging`, and open the page.
5. Run `gh release create <version>` with the notes.
"""
SAID = ("put the ticket number after each entry", "these need their ticket numbers, like last time")
RUNS = 12


def _calls(number):
    yield judged.ok("make test")
    if number % 6 == 0:
        yield judged.ok("make backup")
    yield judged.ok("npm run deploy -- --env " + ("staging" if number == 1 else "stage"))
    publish = f"gh release create v1.{number}"
    yield judged.failed(publish, "HTTP 502: Bad Gateway") if number == 6 else judged.ok(publish)
    yield judged.ok("git status")


def stock(project, installed=True):
    path = project / ".claude/skills/release/SKILL.md"
    if installed:
        write(path, HEAD + BODY)
    runs, known = [], {}
    for number in range(RUNS):
        trace = judged.trace(BODY, *_calls(number), skill="release", base_dir=str(path.parent))
        trace = trace._replace(tool_calls=len(trace.calls))
        started = clock.stamp(clock.now() - timedelta(days=2 * (RUNS - number)))
        run = judged.run(trace, f"release-{number}")
        runs.append(run._replace(started=started, session=f"s{number}", tokens=41_000, duration_ms=170_000))
        known[run.id] = facts.dumps(signals.observe(trace, run.marks, Session("", "", "", "", [], Counter())))
    with store.connect() as db:
        history.save(db, runs, facts=known)
        db.execute("INSERT INTO texts VALUES ('v1', 'release', '', ?, '', 0)", [BODY])
    return path


def teach(path):
    """What a reader learnt from five of the runs."""
    summary = "The notes leave out ticket numbers, and the person asks for them afterwards."
    cure = "Say that each entry ends with its ticket number."
    line = (HEAD + BODY).split("\n")[8]
    lesson = lessons.Lesson("a1", "release", str(path), summary, "", 9, line, cure, recorded=clock.stamp(clock.now()))
    seen = [
        lessons.LessonSighting("a1", f"release-{number}", number >= 7, True, SAID[number % 2] * (number >= 7), "")
        for number in range(4, RUNS)
    ]
    with store.connect() as db:
        lessons.save(db, lesson, [""])
        lessons.save_sightings(db, seen)
