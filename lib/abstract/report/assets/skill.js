const SCOPES = { personal: "Personal", project: "Project", plugin: "Plugin" };

function skillHeader(skill) {
  const what = capital(`${SCOPES[skill.scope] ?? ""} ${skill.kind}`.trim());
  return h(
    "header.stack",
    h("p.small", h("a", { href: "#" }, "← All skills")),
    h("h1", { tabindex: -1 }, skill.name),
    skill.description && h("p", skill.description),
    note(`${what} · `, skill.path || "built in or not installed here, so its text is not reviewed"),
  );
}

function skillFigures(skill) {
  const last = skill.last ? `last on ${date(skill.last)}` : neverUsed(skill) && "never used";
  return figures([
    ["Runs", whole(skill.runs), last],
    skill.runs && ["Success", successText(skill.outcomes), setbacksText(skill.outcomes)],
    skill.tokens && ["Median tokens", compact(skill.tokens)],
    skill.duration && ["Median time", duration(skill.duration)],
    skill.rating && ["Rating", skill.rating.toFixed(1), "of 5"],
    skill.tier && ["Score", skill.score.toFixed(2), `of 10, ${skill.tier.toLowerCase()}`],
    skill.listing && ["Listing cost", whole(skill.listing.tokens), "tokens a session"],
  ]);
}

function errorList({ errors, passing }) {
  const error = (seen) => sighting({ ...seen, error: true });
  const others = h(
    "details",
    { open: !size(errors) && size(passing) <= 3 && "" },
    h("summary.quiet.small", `${plural(size(passing), "other error")}, not traced to its text`),
    rows(passing, error, "error", "runs"),
  );
  const about = size(errors) ? "Traced to its text and not yet mended" : "None outstanding in its text";
  return section("Errors", about, rows(errors, error, "error", "runs"), size(passing) && others);
}

function correction({ summary, runs, counts, when, request }) {
  const times = runs > 1 ? `${plural(runs, "run")}, last on ${date(when)}` : date(when);
  return h(
    "div.stack.correction",
    h("p", summary, aside(times), !counts && [" ", badge("doubtful", "may not be a correction")]),
    request && note(`The request: ${request}`),
  );
}

function finding(found) {
  const cost = found.points ? ` · −${found.points} points` : "";
  const where = `${found.place} · ${found.rule}${cost}`;
  return h(
    "div.finding",
    badge(found.severity),
    h(
      "div.stack",
      h("p", found.summary),
      found.quote ? quote(where, found.quote) : note(where),
      h("p", h("span.quiet", "Cure: "), found.cure),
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
      (run.request || run.reason) && [run.request && h("p.small", run.request), run.reason && note(run.reason)],
  },
];

function skillPage(skill) {
  const { opportunities, corrections, suggestions, findings, latest } = skill;
  const advice = opportunities.items.map((found) => opportunity(found, false));
  const reviewed = size(findings) ? "From the review of its text" : "The review of its text found nothing";
  return [
    skillHeader(skill),
    skillFigures(skill),
    size(opportunities) &&
      section(
        "What to fix",
        "",
        advice.length && h("ol.card.advice", advice),
        leftOut(opportunities, "item", "improve_skills"),
      ),
    skill.chart && outcomeChart(skill),
    size(skill.versions) > 1 && versionTable(skill.versions),
    size(skill.changes) && changeList(skill.changes),
    skill.runs && errorList(skill),
    skill.runs &&
      section(
        "Corrections",
        size(corrections) ? "Those that count, then the newest" : "None",
        rows(corrections, correction, "correction", "runs"),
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
