function emptyState(title, ...body) {
  return h("div.card.stack.empty", h("h3", title), body);
}

function nothingFound() {
  return emptyState(
    "No skills and no runs yet",
    h("p", "Nothing was found in ", h("code", report.config), " or in this project."),
    h(
      "p",
      "Put a skill in ",
      h("code", ".claude/skills/<name>/SKILL.md"),
      " or install a plugin, and use it as usual. ",
      "Runs are read from Claude Code’s own transcripts, so there is nothing to switch on.",
    ),
    h("p", "If your skills belong to another project, make the report from that project’s folder."),
    command("Then, in Claude Code", "/abstract:report"),
  );
}

function noRuns() {
  const textOnly = "Only the text of your skills could be judged.";
  if (report.older) {
    const older = h("p", `${textOnly} Older than that: ${plural(report.older, "run")}.`);
    return emptyState(`No runs ${period}`, older, command("To see them", "/abstract:report --days 0"));
  }
  const cause = report.collecting
    ? "Use them in Claude Code as usual, then make the report again: runs are read from its transcripts."
    : "Collection is off in the settings, so transcripts are not read.";
  return emptyState("No runs on record yet", h("p", `${textOnly} ${cause}`));
}

function nothingToFix(runs) {
  if (size(report.declined) || report.deferred) {
    const looked = `All that ${plural(runs, "run")} ${period} and the text of your skills show`;
    return emptyState(
      "Nothing new to fix",
      h("p", `${looked} can wait${size(report.declined) ? " or was declined" : ""}.`),
    );
  }
  const looked = `Nothing in ${plural(runs, "run")} ${period}, or in the text of your skills, calls for a change.`;
  return emptyState("Nothing needs fixing now", h("p", looked));
}
