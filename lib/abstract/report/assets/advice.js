const SKILLS_SHOWN = 5;

const stateBadge = (state) => badge(state, state === "defer" ? "deferred" : state);

// A row that says what is wrong in two lines, and opens to show why.
function adviceRow({ key, label, title, metric, why, open }, ...body) {
  const summary = h(
    "summary",
    label,
    h("span.line", h("strong", title), h("span.quiet", metric)),
    h("span.chevron"),
    h("span.why.quiet.small", why),
  );
  return h("li", foldable(key, open, summary, h("div.stack", body)));
}

function opportunity(found, skill, open, key) {
  const { title, metric, evidence } = found;
  const waits = found.held && `It waits: ${found.held}.`;
  const why = waits || (evidence.items.length && headline(evidence.items[0]));
  return adviceRow(
    { key: `${key} ${skill.address} ${title} ${metric}`, label: stateBadge(found.state), title, metric, why, open },
    evidence.items.map((seen) => sighting(seen, sourceOf(seen, skill), size(evidence) > 1 && seen.runs)),
    leftOut(evidence, "reason"),
    [...(found.state === "no file" ? found.notes.slice(0, -1) : found.notes), waits].map((text) => text && note(text)),
    note(`Priority ${found.priority.toFixed(1)} = ${found.formula}`),
  );
}

function regression(change, skill, open) {
  const [why, title] = [`${change.summary}: ${change.counts}.`, "A change made it worse"];
  const [key, metric] = [`${skill.address} ${change.applied}`, `on ${date(change.applied)}`];
  return adviceRow(
    { key, label: badge("regressed", "undo"), title, metric, why, open },
    h("p", why),
    change.undo
      ? command("To undo it, in a terminal", change.undo)
      : note("It was not applied here, so there is no backup: revert it by hand."),
  );
}

// One command covers all of a skill's items.
function nextStep(skill, found) {
  const [offered, absent] = [found.find((each) => each.command), found.find((each) => each.state === "no file")];
  if (offered) {
    return command(offered.state === "declined" ? "To be offered it again" : "In Claude Code", offered.command);
  }
  const cure = "Make the report where its file is, or put the fix in your CLAUDE.md as a rule.";
  return absent && [note(`${absent.notes.at(-1) ?? ""} ${cure}`), command("To see its runs", skill.inspect)];
}

function adviceCard(skill, { worse = [], found = [] }, { first, named, key }) {
  const step = nextStep(skill, found);
  const text = skill.text && h("a.small", { href: `${skill.address}?line=0` }, "Annotated text →");
  const runs = skill.runs && h("span.quiet.small", plural(skill.runs, "run"));
  return h(
    "article.card.group",
    named && h("header.line", h("h3.line", skillLink(skill)), runs, text),
    h(
      "ol.advice",
      worse.map((change, index) => regression(change, skill, index === 0 && (first || !named))),
      found.map((each, index) => opportunity(each, skill, first && index === 0, key)),
    ),
    step && h("div.stack.step", step),
  );
}

// In the order of the ranking. A skill that only has a regression follows those that can be fixed.
function groups(ranked, regressions) {
  const bySkill = new Map();
  const of = ({ skill }) => bySkill.get(skill) ?? bySkill.set(skill, { worse: [], found: [] }).get(skill);
  for (const found of ranked.filter((each) => each.command)) of(found).found.push(found);
  for (const change of regressions) of(change).worse.push(change);
  for (const found of ranked.filter((each) => !each.command)) of(found).found.push(found);
  return [...bySkill].map(([index, items]) => [report.skills[index], items]);
}

function cards(key, grouped, openFirst) {
  const made = grouped.map(([skill, items], index) =>
    adviceCard(skill, items, { first: openFirst && index === 0, named: true, key }),
  );
  return firstFew(key, made, SKILLS_SHOWN, (some) => h("div.stack.groups", some), "more skill");
}

function whatToFix() {
  const runs = sum(report.skills.map((skill) => skill.runs));
  const grouped = groups(report.next, report.regressions);
  return section(
    "What to fix next",
    report.next.length > 1 && "By how often it happens, how much it hurts and how easy it is to fix",
    report.lost && h("p.card.padded.alert", report.lost),
    grouped.length ? cards("next", grouped, true) : runs && nothingToFix(runs),
    !runs && noRuns(),
    report.deferred &&
      note(`Ranked lower or held back: ${plural(report.deferred, "item")}. Each is on its skill’s page.`),
  );
}

function declined() {
  const { items } = report.declined;
  const about = "You said no to these, so they are not offered until they show again";
  return (
    items.length && section("Declined", about, cards("declined", groups(items, [])), leftOut(report.declined, "item"))
  );
}
