// `skill` is given where the list spans skills.
function opportunity(found, open, skill) {
  const summary = h(
    "summary",
    badge(found.action),
    h("span.line", skill && h("strong", skillLink(skill)), h(skill ? "span" : "strong", found.title), h("span.quiet", found.metric)),
    h("span.priority.quiet.small.tight", `Priority ${found.priority.toFixed(1)}`),
    h("span.why.quiet.small", found.held ? `It waits: ${found.held}.` : found.evidence.items[0]?.summary),
  );
  const body = h(
    "div.stack",
    found.evidence.items.map(sighting),
    leftOut(found.evidence, "reason"),
    [...found.notes, found.held && `It waits: ${found.held}.`].map((text) => text && note(text)),
    h(
      "div.line.ending",
      found.command && found.action !== "defer" && command("In Claude Code", found.command),
      note(`Priority is ${found.formula}`),
    ),
  );
  return h("li", h("details", { open: open && "" }, summary, body));
}

function regression(change) {
  return h(
    "div.card.padded.stack.alert",
    h("p.line", badge("regressed"), h("strong", skillLink(report.skills[change.skill])), h("span", "A change made it worse")),
    h("p", `${change.summary} (${date(change.applied)}): ${change.counts}.`),
    change.undo && command("To undo it", change.undo),
  );
}

function emptyState(title, ...body) {
  return h("div.card.stack.empty", h("h3", title), body);
}

function nothingFound() {
  return emptyState(
    "No skills and no runs yet",
    h("p", "Nothing was found in ", h("code", report.config), " or in this project."),
    h("p", "Put a skill in ", h("code", ".claude/skills/<name>/SKILL.md"), " or install a plugin, and use it as usual. ",
      "Runs are read from Claude Code’s own transcripts, so there is nothing to switch on."),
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

function whatToFix(runs) {
  const items = report.next.map((found, index) => opportunity(found, index === 0, report.skills[found.skill]));
  const calm = !items.length && !report.regressions.length;
  const deferred = `${plural(report.deferred, "more item")} can wait. Each is on its skill’s page.`;
  return section(
    "What to fix next",
    items.length > 1 && "Ranked by how often it happens, how much it hurts and how easy it is to fix",
    report.regressions.map(regression),
    report.lost && h("p.card.padded.alert", report.lost),
    items.length && h("ol.card.advice", items),
    calm && runs && emptyState("Nothing needs fixing now", h("p", `No fault, correction or low rating in ${plural(runs, "run")} calls for a change.`)),
    report.deferred && note(deferred),
    !runs && noRuns(),
  );
}
