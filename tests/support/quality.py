"""Skills for the quality loop to work on."""

from support.repos import write

DESCRIPTION = "Merges PDF files in a chosen order with qpdf. Use when asked to combine, join or append PDFs."
BODY = """# Merge PDFs

Combine several PDF files into one document, keeping bookmarks and page order.

## Steps

1. Install qpdf with `apt install qpdf` if the command is missing.
2. List the input files in the order that the user gave, and confirm that each one exists.
3. Run the merge, writing to a new file so that no input is overwritten:

```bash
qpdf --empty --pages cover.pdf report.pdf -- merged.pdf
```

4. Verify the result with `qpdf --check merged.pdf`, and compare its page count with the sum of the inputs.
5. If a file is encrypted, stop and ask for its password rather than skipping it.
"""


def section(title, lines=150, extra=""):
    code = "".join(f"qpdf --pages {title[:3].lower()}{number}.pdf 1-{number} -- out.pdf\n" for number in range(lines))
    return f"\n## {title}\n\n{extra}\n\n```bash\n{code}```\n"


def skill_text(description=DESCRIPTION, body=BODY):
    return f"---\nname: merge-pdfs\ndescription: {description}\n---\n\n{body}"


def make_skill(parent, description=DESCRIPTION, body=BODY):
    write(parent / "merge-pdfs/SKILL.md", skill_text(description, body))
    return parent / "merge-pdfs"


def snapshot(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
