"""A small library with a history, for tests of the report."""

import json
import re

from abstract import store
from abstract.runs import marks
from support.repos import write
from support.trials import Trial

BROKEN = marks.make(
    marks.BROKEN_COMMAND, "make", "make: No rule to make target 'ship'", quote="make ship", call="make ship"
)
CORRECTED = marks.make(marks.CORRECTION, "", 'The person said "No, use cents."')
DIFF = "--- a/SKILL.md\n+++ b/SKILL.md\n@@ -1,2 +1,2 @@\n-make deploy\n+make ship\n---\n"


def install(folder, name, description="Ships a release. Use when asked to deploy."):
    path = folder / "skills" / name / "SKILL.md"
    write(path, f"---\nname: {name}\ndescription: {description}\n---\n\n# Steps\n\n```bash\nmake ship\n```\n")
    return path


def save(*trials):
    with store.connect() as db:
        for trial in trials:
            trial.save(db)


def stock(config):
    """`deploy` broke with a change, `prices` was corrected, `lint` is healthy and `spare` never ran."""
    install(config, "deploy")
    install(config, "prices", "Totals an invoice. Use when asked about billing.")
    install(config, "spare", "Draws a diagram. Use when asked for a picture of the system.")
    save(
        Trial("deploy").ran("a", "+++++").applied("a", "b", id="c1", diff=DIFF).ran("b", "-----", marks=(BROKEN,)),
        Trial("prices").ran("p", "++", tokens=12_000).ran("p", "-", marks=(CORRECTED,), prompt="Add up the order"),
        Trial("lint").ran("l", "+" * 11 + "?", tokens=70),
    )


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text("utf-8"))[1])
