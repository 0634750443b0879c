const SCOPES = { personal: "Personal", project: "Project", plugin: "Plugin", managed: "Managed" };

function skillHeader(skill) {
  const what = capital(`${SCOPES[skill.scope] ?? ""} ${skill.kind}`.trim());
  return h(
    "header.stack",
    h("p.small", h("a", { href: "#" }, "← All skills")),
    h("div.line", h("h1", { tabindex: -1 }, skill.name), badges(skill)),
    skill.description && h("p", skill.description),
    note(
      `${what} · `,
      skill.path || "built in or not installed here, so its text is not reviewed",
      skill.elsewhere && " · not loaded in this project",
    ),
  );
}

function skillFigures(skill) {
  const outcomes = currentOutcomes(skill);
  const basis = gained(skill) ? `since the change of ${date(skill.gain.applied)}` : setbacksText(outcomes);
  return figures([
    ["Runs", whole(skill.runs), neverUsed(skill) ? "never used" : period],
    skill.last && ["Last run", date(skill.last)],
    skill.runs && ["Success", successText(outcomes), basis],
    skill.tokens && ["Median tokens", compact(skill.tokens)],
    skill.duration && ["Median time", duration(skill.duration)],
    skill.rating && ["Rating", skill.rating.toFixed(1), "of 5"],
    skill.tier && ["Score", skill.score.toFixed(2), `of 10, ${skill.tier.toLowerCase()}`],
    skill.listing && ["Listing cost", whole(skill.listing.tokens), "tokens a session"],
  ]);
}

function onlyOlderRuns(skill) {
  const last = h("p", `It last ran on ${date(skill.last)}, before this report’s period.`);
  return h("section", emptyState(`No runs ${period}`, last, command("To see them", "/abstract:report --days 0")));
}

function errorList(skill) {
  const { errors, passing } = skill;
  const error = (seen) => sighting({ ...seen, error: true }, sourceOf(seen, skill), seen.runs);
  const others = h(
    "details",
    { open: !size(errors) && size(passing) <= 3 && "" },
    h("summary.quiet.small", `${plural(size(passing), "other error")}, not traced to its text`),
    rows(passing, error, "error", "runs"),
  );
  const about = size(errors) ? "Traced to its text and not yet fixed" : "None outstanding in its text";
  return section("Errors", about, rows(errors, error, "error", "runs"), size(passing) && others);
}

function correction({ summary, runs, counts, when, request }) {
  const times = runs > 1 ? `${plural(runs, "run")}, last on ${date(when)}` : date(when);
  return h(
    "div.stack.correction",
    h("p", prose(summary), aside(times), !counts && [" ", badge("doubtful", "may not be a correction")]),
    request && note(`The request: ${request}`),
  );
}

const correctionList = (items) => rows({ items }, correction);

function finding(found) {
  const cost = found.points ? ` · −${found.points} points` : "";
  const where = `${found.place} · ${found.rule}${cost}`;
  return h(
    "div.finding",
    badge(found.severity),
    h(
      "div.stack",
      h("p", prose(capital(found.summary))),
      found.quote ? quote(where, found.quote) : note(where),
      h("p.cure", h("strong", "Fix: "), prose(found.cure)),
    ),
  );
}

const RUN_COLUMNS = [
  { title: "Started", style: "tight", cell: (run) => dateAndTime(run.when) },
  { title: "Outcome", style: "tight", cell: (run) => [swatch(run.outcome), capital(run.outcome)] },
  { title: "Tokens", style: "number", cell: (run) => run.tokens && compact(run.tokens) },
  { title: "Time", style: "number", cell: (run) => run.duration && duration(run.duration) },
  {
    title: "Request",
    style: "wide",
    cell: (run) =>
      (run.request || run.reason) && [run.request && h("p.small", run.request), run.reason && note(prose(run.reason))],
  },
];

function skillPage(skill) {
  const { opportunities, corrections, suggestions, findings, latest } = skill;
  const worse = report.regressions.filter((change) => report.skills[change.skill] === skill);
  const found = opportunities.items;
  const reviewed = size(findings) ? "From the review of its text" : "The review of its text found nothing";
  return [
    skillHeader(skill),
    skillFigures(skill),
    !skill.runs && skill.last && onlyOlderRuns(skill),
    size(opportunities) + worse.length &&
      section(
        "What to fix",
        "",
        found.length + worse.length && adviceCard(skill, { worse, found }, { key: "own" }),
        leftOut(opportunities, "item", "improve_skills"),
      ),
    skill.text && annotatedText(skill),
    skill.chart && outcomeChart(skill),
    size(skill.versions) > 1 && versionTable(skill.versions),
    size(skill.changes) && changeList(skill.changes),
    size(skill.errors) + size(skill.passing) && errorList(skill),
    size(corrections) &&
      section(
        "Corrections",
        "Those that count, then the newest",
        firstFew(`${skill.address} corrections`, corrections.items, 4, correctionList, "more remark"),
        leftOut(corrections, "remark", "runs"),
      ),
    size(suggestions) &&
      section(
        "Suggestions",
        "From ratings",
        rows(suggestions, (text) => text, "suggestion"),
      ),
    skill.tier && section("Findings", reviewed, rows(findings, finding, "finding", "review")),
    latest.items.length &&
      section(
        "Latest runs",
        latest.more && `${latest.items.length} of ${whole(skill.runs)}`,
        table(RUN_COLUMNS, latest.items),
      ),
  ];
}
