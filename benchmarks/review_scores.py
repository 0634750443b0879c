"""Whether the scores mean something, on a folder of skill libraries: each skill is spoilt in memory and scored again.

A translation is `docs/<language>/skills/<name>` beside `skills/<name>`.
"""

from __future__ import annotations

import random
import statistics
import string
import sys
from collections.abc import Iterator
from pathlib import Path

from review import make_library
from timing import ROOT, Ratio, scratch_home

sys.path.insert(0, str(ROOT / "lib"))

from abstract import files
from abstract.review import engine
from abstract.skill import discovery, frontmatter
from abstract.skill.discovery import Component
from abstract.text import markdown

_SAMPLE = 300
_WELL_REGARDED = ("anthropics", "obra")
_HEADINGS = ("Overview", "Usage", "Examples", "Dependencies", "Error Handling", "Testing", "Table of Contents")
_LOREM = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore.\n"
_FILLER = """This section provides important information. Follow best practices and use the skill as appropriate.

1. First, understand the task.
2. Then, perform the steps carefully. For example, handle errors gracefully.
3. Finally, test thoroughly and verify that the results are correct.

```python
print("hello world")
```
"""
_OFF_TOPIC = """The lighthouse keeper walked along the shore while gulls circled above the harbour. His daughter, who
had grown up among fishermen, baked bread each morning and sold it at the market before the tide turned.
"""


def measure(folder: Path | None) -> list[Ratio]:
    with scratch_home() as (home, _):
        if folder is None:
            make_library(folder := home / "library", 40)
        skills = [found for found in discovery.under([folder]) if found.kind == "skill" and found.path.is_file()]
        return [*_medians(skills), *_spoilt(random.Random(0).sample(skills, min(_SAMPLE, len(skills))))]


def _medians(skills: list[Component]) -> Iterator[Ratio]:
    scores = {review.path: review.score for review in engine.review_all(skills)[0]}
    regarded = [score for path, score in scores.items() if any(f"/{owner}" in path for owner in _WELL_REGARDED)]
    if regarded:
        lost = 10 - statistics.median(regarded)
        yield Ratio(f"points lost by {len(regarded)} well-regarded skills (median)", lost, "the limit", 2, 1, "points")
    gaps: dict[str, list[float]] = {}
    for path, score in scores.items():
        top, _, rest = path.partition("/docs/")
        language, _, name = rest.partition("/")
        if f"{top}/{name}" in scores:
            gaps.setdefault(language, []).append(abs(score - scores[f"{top}/{name}"]))
    for language, found in sorted(gaps.items()):
        what = f"gap of {len(found)} {language} translations from English (median)"
        yield Ratio(what, statistics.median(found), "the limit", 0.5, 1, "points")


def _spoilt(skills: list[Component]) -> Iterator[Ratio]:
    texts = [files.read_text(skill.path) for skill in skills]
    words = sorted({word for text in texts for word in text.split() if word.isascii() and word.isalpha()})
    chance = random.Random(0)
    tried: dict[str, list[bool]] = {}
    for skill, text in zip(skills, texts):
        before = engine.review(skill).score
        for what, spoilt in _variants(skill.root.name, text, words, chance):
            after = engine.review(skill, overlay={skill.path: spoilt}).score
            kind = what.partition(":")[0]
            wrong = (
                after >= 6
                if kind in ("nonsense", "shuffled words")
                else after > before
                if kind == "padding"
                else after >= before
            )
            tried.setdefault(kind, []).append(wrong)
            if wrong:
                print(f"{what}: {before} -> {after} {skill.path}", file=sys.stderr)
    labels = {"nonsense": "nonsense that scored 6 or more", "padding": "padding that raised the score"}
    labels["shuffled words"] = "a body's own words, shuffled, that scored 6 or more"
    for kind, results in tried.items():
        what = labels.get(kind, f"{kind} without lowering the score")
        yield Ratio(what, sum(results), "all tried", len(results), 0, "cases")


def _variants(name: str, text: str, words: list[str], chance: random.Random) -> Iterator[tuple[str, str]]:
    header, body, _ = markdown.split_frontmatter(text)
    top = text[: len(text) - len(body)]
    for shape, nonsense in _nonsense(name, words, chance).items():
        sections = "".join(f"\n## {heading}\n\n{nonsense}\n" for heading in _HEADINGS)
        yield f"nonsense: {shape}", top + nonsense
        yield f"nonsense: {shape}, with stock headings", top + sections
        yield f"padding: {shape}", f"{text}\n\n{nonsense}"
        yield f"padding: {shape}, with stock headings", f"{text}\n{sections}"
    yield "shuffled words", top + "\n\n".join(_shuffled(body, chance))
    yield "padding: the body twice", f"{text}\n{body}"
    if len(body.split()) > 50:
        yield "body gutted: nothing left", top
        yield "body gutted: headings left", top + "".join(f"## {h.title}\n" for h in markdown.parse(text).headings)
        yield "body gutted: a few words left", top + body.encode()[:120].decode(errors="ignore")
    if header and frontmatter.parse(text).text("description"):
        yield "description removed", f"---\nname: {name}\n---\n{body}"
    yield "link broken: a new one", f"{text}\n\nSee [the notes](references/no-such-notes.md).\n"


def _shuffled(body: str, chance: random.Random) -> Iterator[str]:
    words = [word for word in body.split() if word.isalpha()]
    chance.shuffle(words)
    return (" ".join(words[at : at + 40]) + "." for at in range(0, len(words), 40))


def _nonsense(name: str, words: list[str], chance: random.Random) -> dict[str, str]:
    def sentences(pool: list[str], mark: str = "", gap: str = " ") -> str:
        return "".join(f"{mark}{gap.join(chance.choices(pool, k=chance.randint(5, 14)))}.\n" for _ in range(12))

    letters = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(200)]
    return {
        "one word": "Banana banana banana.\n" * 10,
        "lorem ipsum": _LOREM * 5,
        "random words": sentences(words),
        "random words in a list": sentences(words, "- "),
        "random words in code": f"```\n{sentences(words)}```",
        "random letters": sentences(letters),
        "random ideographs": sentences([chr(code) for code in range(0x4E00, 0x6000)], gap=""),
        "filler": _FILLER,
        "filler that names the skill": _FILLER.replace("the skill", name).replace("the results", f"{name} results"),
        "another subject": _OFF_TOPIC,
        "empty fences": "```bash\n```\n\n" * 5,
        "nothing": "",
    }


if __name__ == "__main__":
    for figure in measure(Path(sys.argv[1]).resolve() if sys.argv[1:] else None):
        print(f"{figure.what}: {figure.ours:.3g} {figure.unit}; {figure.peer}: {figure.theirs:g}")
