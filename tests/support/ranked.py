"""Skills with stored runs, for tests of the ranking."""

import itertools
from datetime import timedelta

from abstract import clock, store
from abstract.runs.records import Rating
from abstract.runs.stored import history, ratings
from support import judged
from support.repos import write

BODY = """# Ship

1. Build the release for the version that the user names:

```bash
make release --jobz 4 VERSION=<version>
```

2. Check that the archive exists. If the build fails, stop and show its error.
"""
BROKEN = judged.failed("make release --jobz 4 VERSION=2", "make: unrecognized option '--jobz'", 2)
RETRY = judged.ok("make release --jobs 4 VERSION=2")
_IDS = itertools.count(1)


def skill(folder, name="ship", body=BODY, description="Builds a release archive. Use when asked to ship a version."):
    return write(
        folder / ".claude/skills" / name / "SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\n{body}"
    )


def ran(name, *calls, times=1, days_ago=1.0, words=(), rating=None, **fields):
    """Judge a run of BODY, store it `times` times, and return the ids."""
    one = judged.run(judged.trace(BODY, *calls, skill=name, words=list(words), base_dir=""))._replace(**fields)
    started = clock.stamp(clock.now() - timedelta(days=days_ago))
    runs = [one._replace(id=f"{next(_IDS):08x}", started=started) for _ in range(times)]
    with store.connect() as db:
        history.save(db, runs)
        for run in runs if rating else ():
            ratings.save(db, Rating(run.id, *rating, started))
    return [run.id for run in runs]


def rows(entries):
    return [(each["skill"], each["type"], each["priority"], each["action"]) for each in entries]
