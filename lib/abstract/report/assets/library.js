const SUGGESTIONS = {
  new_skills: ["New skill", (found) => `“${found.summary}”`],
  pitfalls: ["Pitfall", (found) => prose(found.summary)],
  missed: ["Missed trigger", (found) => found.summary],
  overlaps: ["Overlap", (found) => found.summary],
};

function suggestion(label, count, ...text) {
  return h("li.stack.result", h("p.line", h("strong", label), note(count)), h("p.small.clamped", text));
}

function sequel({ kind, skill, summary, applied, verdict, chances, uses, again, sessions_before: before }) {
  const since = `${plural(chances, "session")} since`;
  const counts = kind.startsWith("pitfall")
    ? `Met in ${whole(again)} of ${since}, and in ${whole(before)} before.`
    : `${plural(uses, "run")} in ${since}.`;
  return h(
    "li.stack.result",
    h("p.line", h("strong", skill ?? "A pitfall"), badge(verdict, verdict.replace("_", " "))),
    h("p.small.clamped", prose(summary), aside(date(applied))),
    note(counts),
  );
}

// The best of each kind comes before the second best of any.
function librarySuggestions() {
  if (!report.library) return null;
  const { kinds, unused, tokens } = report.library;
  const ranked = Object.entries(kinds).flatMap(([kind, some]) =>
    some.items.map((found, rank) => ({ kind, found, rank })),
  );
  const items = ranked
    .sort((a, b) => a.rank - b.rank)
    .map(({ kind, found }) => {
      const [label, words] = SUGGESTIONS[kind];
      const count = found.sessions && `in ${plural(found.sessions, "session")}`;
      return suggestion(label, count, found.skills.length && `${found.skills.join(" and ")}: `, words(found));
    });
  if (size(unused)) {
    const idle = unused.items.join(", ") + (unused.more ? ` and ${whole(unused.more)} more` : "");
    items.splice(3, 0, suggestion(plural(size(unused), "unused skill"), `${plural(tokens, "token")} a session`, idle));
  }
  const [first, more] = firstFew("library", items, 4, (some) => h("ul.card.rows", some), "more suggestion");
  if (first) first.append(h("li.step", command("", report.library.command)));
  return first && section("Suggestions for your library", "", first, more);
}
