const ORIGINS = { edit: "first seen in a run", team: "made by a teammate" };

function diff({ diff: lines, recorded }) {
  const line = (text, index, all) => {
    const names =
      (text.startsWith("--- ") && all[index + 1]?.startsWith("+++ ")) ||
      (text.startsWith("+++ ") && all[index - 1]?.startsWith("--- "));
    if (names || text.startsWith("@@")) return h("span.quiet", text);
    return h({ "+": "ins", "-": "del" }[text[0]] ?? "span", text);
  };
  const open = size(lines) <= 40 && "";
  const block = lines.items.length && h("pre.diff", lines.items.map(line));
  return (
    size(lines) &&
    h(
      "details",
      { open },
      h("summary.quiet.small", recorded ? "Diff of the texts that ran, without frontmatter" : "Diff"),
      block,
      leftOut(lines, "line"),
    )
  );
}

function changeEntry(change, number) {
  const state = change.undone
    ? `undone ${dateAndTime(change.undone)}`
    : change.state === "superseded" && "since replaced";
  return h(
    "div.stack",
    h(
      "div.line",
      h("span.flag", String(number)),
      h("h3", change.summary),
      note([dateAndTime(change.applied), ORIGINS[change.origin], state].filter(Boolean).join(" · ")),
    ),
    h("p.line", badge(change.verdict, change.label), h("span", `${change.counts}.`)),
    h(
      "ul.quiet.small",
      [...change.details.items, ...change.notes].map((line) => h("li", capital(line))),
    ),
    diff(change),
    change.undo && command("To undo it, in a terminal", change.undo),
  );
}

function beforeAndSince({ sides, fault, counts }) {
  const side = ([count, runs], index) => [
    h("span.quiet", index ? "Since" : "Before"),
    h("span.track", count && h(`span.${fault ? "failure" : "success"}`, { style: { width: percent(count / runs) } })),
    h("span.number", runs ? `${whole(count)} of ${whole(runs)}` : "no runs"),
  ];
  const caption = h("span.caption.quiet", fault ? "Runs that showed the fault" : "Runs that succeeded");
  return h("div.sides.small", { role: "img", "aria-label": counts }, caption, sides.map(side));
}

function results() {
  const entry = (change) =>
    h(
      "li.stack.result",
      h("p.line", h("strong.line", skillLink(report.skills[change.skill])), badge(change.verdict, change.label)),
      h("p.small", change.summary, aside(date(change.applied))),
      beforeAndSince(change),
    );
  const list = (some) => h("ul.card.rows", some);
  const items = report.results.items.map(entry);
  items.splice(2, 0, ...report.sequels.items.map(sequel));
  return (
    items.length &&
    section(
      "What changes achieved",
      "",
      firstFew("results", items, 3, list, "more change"),
      leftOut(report.results, "change", "verdicts"),
    )
  );
}

function changeList(changes) {
  const entry = (change, index) => changeEntry(change, size(changes) - index);
  return section(
    "Changes",
    "Newest first, each judged by the runs before and since",
    rows(changes, entry, "change", "verdicts"),
  );
}
