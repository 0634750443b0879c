"""Skills to review, and the rules' examples as real files."""

import random
import re
import string

from abstract.review import engine
from abstract.skill import discovery
from support.repos import write

HEADER = """---
name: merge-pdf
description: Merges PDF files and keeps their bookmarks. Use when asked to combine or append PDFs.
---
"""
PROSE = """# Merge PDFs

Merge PDF files with qpdf, which keeps bookmarks, links and form fields.
Ask for the order of the pages, since file names rarely sort as the reader intends.
Decrypt a locked PDF first, and never overwrite an original: write beside it.
Scanned pages come at mixed sizes and angles, so rotate and scale them to A4 before joining.
"""
STEPS = """
## Steps

1. Count the pages of each PDF.
2. Check that the merged PDF has as many pages as its sources together.

```bash
qpdf --empty --pages a.pdf b.pdf -- merged.pdf
```
"""
GOOD = HEADER + PROSE + STEPS
TOKEN = "gh" + "p_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))


def make_skill(folder, text=GOOD, name="merge-pdf", **bundled):
    """`references__forms_md="…"` is the file references/forms.md."""
    for key, content in bundled.items():
        write(folder / name / ".".join(key.replace("__", "/").rsplit("_", 1)), content)
    return write(folder / name / "SKILL.md", text)


def reviewed(folder, text=GOOD, profile="claude-code", **bundled):
    return engine.review(discovery.at(make_skill(folder, text, **bundled)), profile=profile)


def found(review):
    return [(finding.rule, finding.line) for finding in review.findings]


def write_example(root, example):
    """Spell out the notation of docs/rules.md."""
    for name, text in ({"SKILL.md": example} if isinstance(example, str) else example).items():
        text = re.sub(r"(?m)^(.*) ×(\d+)$", lambda m: "\n".join(m[1].format(n=n) for n in range(int(m[2]))), text)
        text = re.sub(r"‹U\+(\w+)›", lambda match: chr(int(match[1], 16)), text).replace("␀", "\0")
        text = re.sub(r"ghp_‹.*›", TOKEN, text) + "\n"
        path, _, encoding = name.removesuffix(")").partition(" (saved as ")
        root.mkdir(parents=True, exist_ok=True)
        write((root / path).resolve(), text.encode(encoding or "utf-8"))
