"""The manual's generated parts. To renew them: `PYTHONPATH=lib:tests python -m support.manual`."""

import argparse
import json
import re

from abstract import cli, schemas, settings
from abstract.skill import frontmatter
from support import ROOT

GENERATED = re.compile(r"(?s)(<!-- generated: (\w+) -->\n).*?(<!-- end -->)")


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def prompts():
    rows = []
    for path in [*sorted(ROOT.glob("commands/*.md")), *sorted(ROOT.glob("skills/*/SKILL.md"))]:
        values = frontmatter.parse(path.read_text()).values
        is_command = path.parent.name == "commands"
        name = path.stem if is_command else path.parent.name
        typed = f"`/abstract:{name}`" + (f" or `/{name}`" if is_command and "name" in values else "")
        who = "you" if is_command else "the model" if values.get("user-invocable") is False else "either"
        hint = f" `{values['argument-hint']}`" if "argument-hint" in values else ""
        rows.append([typed, who, values["description"].split(" Use when")[0] + hint])
    return table(["Name", "Started by", "What it does, and its arguments"], rows)


def jobs():
    sections = []
    for name in cli.job_names():
        parser = cli.build_parser(name, name)
        rows = [[f"`{argument(each)}`", each.help or ""] for each in parser._actions if each.dest != "help"]
        example = parser.epilog.split("\n")[1].strip()
        arguments = "\n" + table(["Argument", "Meaning"], rows) if rows else ""
        sections.append(f"### {name}\n\n{parser.description.strip()}\n\n    {example}\n{arguments}")
    return "\n".join(sections)


def argument(action):
    value = action.metavar or ("|".join(map(str, action.choices)) if action.choices else action.dest.upper())
    value = "" if action.nargs == 0 else f"{value}…" if action.nargs in (argparse.ONE_OR_MORE, "*") else value
    return f"{', '.join(action.option_strings)} {value}".strip()


def options():
    def rows(properties, defaults, prefix=""):
        for key, default in defaults.items():
            if "properties" in properties[key]:
                yield from rows(properties[key]["properties"], default, f"{key}.")
            else:
                yield [f"`{prefix}{key}`", f"`{json.dumps(default)}`", properties[key]["description"]]

    published = schemas.validator("settings").schema["properties"]
    return table(["Setting", "Default", "Meaning"], rows(published, settings.DEFAULTS))


def renewed(text):
    parts = {"prompts": prompts, "jobs": jobs, "settings": options}
    return GENERATED.sub(lambda match: match[1] + parts[match[2]]() + match[3], text)


PAGES = [ROOT / "docs/commands.md", ROOT / "docs/settings.md"]

if __name__ == "__main__":
    for page in PAGES:
        page.write_text(renewed(page.read_text()))
