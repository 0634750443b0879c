const REGRESSIONS_SHOWN = 3;

// A row that says what is wrong in two lines, and opens to show why. `skill` is given where the list spans skills.
function adviceRow({ label, skill, title, metric, rank, why, open }, ...body) {
  const heading = skill ? [h("strong", skillLink(skill)), h("span", title)] : h("strong", title);
  const summary = h(
    "summary",
    label,
    h("span.line", heading, h("span.quiet", metric)),
    h("span.priority.quiet.small.tight", rank),
    h("span.why.quiet.small", why),
  );
  return h("li", h("details", { open: open && "" }, summary, h("div.stack", body)));
}

function opportunity(found, open, skill) {
  const { title, metric, evidence } = found;
  const waits = found.held && `It waits: ${found.held}.`;
  const [rank, why] = [`Priority ${found.priority.toFixed(1)}`, waits || evidence.items[0]?.summary];
  return adviceRow(
    { label: badge(found.action), skill, title, metric, rank, why, open },
    evidence.items.map(sighting),
    leftOut(evidence, "reason"),
    [...found.notes, waits].map((text) => text && note(text)),
    h(
      "div.line.ending",
      found.command && found.action !== "defer" && command("In Claude Code", found.command),
      note(`Priority is ${found.formula}`),
    ),
  );
}

function regression(change, open) {
  const why = `${change.summary}: ${change.counts}.`;
  const [skill, title] = [report.skills[change.skill], "A change made it worse"];
  return adviceRow(
    { label: badge("regressed", "undo"), skill, title, metric: date(change.applied), rank: "Regressed", why, open },
    h("p", why),
    change.undo
      ? command("To undo it", change.undo)
      : note("It was not applied here, so there is no backup: revert it by hand."),
  );
}

function whatToFix() {
  const runs = sum(report.skills.map((skill) => skill.runs));
  const worse = report.regressions.map((change, index) => regression(change, index === 0 && !report.next.length));
  const ranked = report.next.map((found, index) => opportunity(found, index === 0, report.skills[found.skill]));
  const older = worse.splice(REGRESSIONS_SHOWN);
  const items = [...worse, ...ranked];
  return section(
    "What to fix next",
    ranked.length > 1 && "Ranked by how often it happens, how much it hurts and how easy it is to fix",
    report.lost && h("p.card.padded.alert", report.lost),
    items.length ? h("ol.card.advice", items) : runs && nothingToFix(runs),
    !runs && noRuns(),
    older.length &&
      h("details", h("summary.quiet.small", plural(older.length, "older regression")), h("ol.card.advice", older)),
    report.deferred && note(`${plural(report.deferred, "item")} deferred. Open a skill to see all of its own.`),
  );
}
