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
    change.undo && command("To undo it", change.undo),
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
