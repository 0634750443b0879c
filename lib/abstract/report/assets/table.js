const anyRuns = report.older > 0 || report.skills.some((skill) => skill.runs);
const neverUsed = (skill) => anyRuns && skill.last === null && skill.scope !== null;
const regressed = new Set(report.regressions.map((change) => report.skills[change.skill]));
const needsWork = (skill) => regressed.has(skill) || skill.action !== null;

// The runs before a change that helped say nothing of the skill as it is now.
const gained = (skill) => skill.gain && sum(skill.gain.outcomes) > 0;
const currentOutcomes = (skill) => (gained(skill) ? skill.gain.outcomes : skill.outcomes);

function badges(skill) {
  const state = skill.path ? skill.action : "no file";
  return [
    skill.gain && badge("improved"),
    regressed.has(skill) ? badge("regressed") : needsWork(skill) && stateBadge(state),
    skill.opportunities.items.some((found) => found.state === "declined") && badge("declined"),
  ];
}

function nameCell(skill) {
  const what = [skill.kind !== "skill" && skill.kind, skill.elsewhere && "not in this project"].filter(Boolean);
  return h("span.line", skillLink(skill), what.length && h("span.quiet.small", what.join(", ")), badges(skill));
}

function runsCell(skill) {
  return skill.runs || !skill.last ? whole(skill.runs) : h("span.quiet.small", `none in ${plural(report.days, "day")}`);
}

// `key` gives null where there is no figure, which sorts last either way. `rising` columns start with the lowest.
const COLUMNS = [
  { title: "Skill", style: "wide", heading: true, rising: true, key: (skill) => skill.name, cell: nameCell },
  { title: "Runs", about: `the number ${period}`, style: "number", key: (skill) => skill.runs, cell: runsCell },
  {
    title: "Success",
    about: "counted over the runs whose outcome is known",
    rising: true,
    key: (skill) => successRate(currentOutcomes(skill)),
    cell: (skill) => skill.runs && outcomeMeter(currentOutcomes(skill), gained(skill) && "since the change"),
  },
  {
    title: "Tokens",
    about: "the median for a run",
    style: "number",
    key: (skill) => skill.tokens,
    cell: (skill) => skill.tokens && compact(skill.tokens),
  },
  {
    title: "Score",
    about: "the review of the text, out of 10: it measures hygiene, not benefit",
    style: "number",
    rising: true,
    key: (skill) => skill.score,
    cell: (skill) => skill.score?.toFixed(2),
  },
  {
    title: "Listing cost",
    about: "the tokens that a description adds to every session in this project, used or not",
    style: "number",
    key: (skill) => skill.listing?.tokens ?? null,
    cell: (skill) => skill.listing && whole(skill.listing.tokens),
  },
  {
    title: "Last run",
    style: "number",
    key: (skill) => (neverUsed(skill) ? 0 : skill.last),
    cell: (skill) => (neverUsed(skill) ? badge("never used") : skill.last && date(skill.last)),
  },
].filter((column) => report.skills.some((skill) => column.key(skill) !== null));
const FILTERS = {
  All: () => true,
  "Needs work": needsWork,
  Changed: (skill) => size(skill.changes) > 0,
  "Never used": neverUsed,
};

const byName = new Intl.Collator("en", { numeric: true }).compare;

function sorted(skills, { key }, rising) {
  const order = (a, b) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (typeof a === "string" ? byName(a, b) : a - b) * (rising ? 1 : -1);
  };
  return [...skills].sort((a, b) => order(key(a), key(b)) || byName(a.name, b.name));
}

function searchable(skill) {
  const evidence = skill.opportunities.items.map((found) => found.evidence);
  const lists = [skill.errors, skill.passing, skill.corrections, skill.findings, ...evidence];
  const seen = lists.flatMap((list) => list.items.flatMap((each) => [each.summary, each.call]));
  const rules = skill.findings.items.map((finding) => finding.rule);
  return [skill.name, skill.kind, skill.description, ...seen, ...rules].join("\n").toLowerCase();
}

function skillRow(skill) {
  const row = tableRow(COLUMNS, skill);
  row.addEventListener("click", (event) => {
    if (!event.target.closest("a") && getSelection().isCollapsed) location.hash = skill.address;
  });
  return row;
}

function skillTable() {
  let shown = [];
  if (!report.skills.some(FILTERS[view.filter])) view.filter = "All";
  const entries = new Map(report.skills.map((skill) => [skill, { row: skillRow(skill), text: searchable(skill) }]));
  const label = "Search names, descriptions, errors";
  const search = h("input", {
    type: "search",
    id: "search",
    placeholder: label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
    value: view.search,
    oninput: () => update({ search: search.value }),
    onkeydown: (event) => {
      if (event.key === "Enter" && shown.length === 1) location.hash = shown[0].address;
    },
  });
  const status = h("span", { role: "status" });
  const body = h("tbody");
  const none = h("p.padded.quiet", "No skill matches. Try fewer words, or choose All.");
  const heads = COLUMNS.map((column) => {
    const onclick = () =>
      update({ column: column.title, rising: column.title === view.column ? !view.rising : Boolean(column.rising) });
    const button = h("button", { type: "button", onclick }, column.title);
    return h(`th.${column.style ?? ""}`, { scope: "col" }, button);
  });
  const filters = Object.entries(FILTERS).flatMap(([filter, wanted]) => {
    const count = report.skills.filter(wanted).length;
    const attributes = { type: "button", value: filter, onclick: () => update({ filter }) };
    return count ? h("button.plain", attributes, `${filter} ${whole(count)}`) : [];
  });

  function update(change) {
    Object.assign(view, change);
    const words = search.value.toLowerCase().split(/\s+/);
    const matches = (skill) =>
      FILTERS[view.filter](skill) && words.every((word) => entries.get(skill).text.includes(word));
    const column = COLUMNS.find(({ title }) => title === view.column) ?? COLUMNS[1];
    shown = sorted(report.skills.filter(matches), column, view.rising);
    fill(
      body,
      shown.map((skill) => entries.get(skill).row),
    );
    none.hidden = shown.length > 0;
    status.textContent = shown.length < entries.size ? `${whole(shown.length)} of ${whole(entries.size)} shown` : "";
    for (const button of filters) button.setAttribute("aria-pressed", button.value === view.filter);
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[COLUMNS.indexOf(column)].setAttribute("aria-sort", view.rising ? "ascending" : "descending");
  }

  update();
  return section(
    "Skills",
    status,
    h("div.tools", search, filters.length > 1 && filters),
    h("div.card", h("table.skills", h("thead", h("tr", heads)), body), none),
    anyRuns && legend(),
    note(COLUMNS.map(({ title, about }) => about && `${title} is ${about}. `)),
  );
}
