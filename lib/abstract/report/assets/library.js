const SUMMARIES = { new_skills: (text) => `You keep saying things like “${text}”`, pitfalls: prose };

function suggestion(label, count, ...text) {
  return h("li.stack.result", h("p.line", h("strong", label), note(count)), h("p.small.clamped", text));
}

function sequel({ kind, skill, summary, applied, verdict, chances, uses, again, sessions_before: before }) {
  const since = `${plural(chances, "session")} since`;
  const isPitfall = kind.startsWith("pitfall");
  const counts =
    isPitfall || !skill
      ? `Met in ${whole(again)} of ${since}, and in ${whole(before)} before.`
      : `${plural(uses, "run")} in ${since}.`;
  return h(
    "li.stack.result",
    h("p.line", h("strong", skill ?? (isPitfall ? "A pitfall" : "An instruction")), badge(verdict, verdict.replace("_", " "))),
    h("p.small.clamped", prose(summary), aside(date(applied))),
    note(counts),
  );
}

function librarySuggestions() {
  if (!report.library) return null;
  const { ranked, unused, tokens } = report.library;
  const items = ranked.items.map((found) => {
    const summary = SUMMARIES[found.kind]?.(found.summary) ?? found.summary;
    const count = found.sessions && `in ${plural(found.sessions, "session")}`;
    return suggestion(found.label, count, found.skills.length && `${found.skills.join(" and ")}: `, summary);
  });
  if (size(unused)) {
    const idle = unused.items.join(", ") + (unused.more ? ` and ${whole(unused.more)} more` : "");
    items.splice(3, 0, suggestion(plural(size(unused), "unused skill"), `${plural(tokens, "token")} a session`, idle));
  }
  const [first, more] = firstFew("library", items, 4, (some) => h("ul.card.rows", some), "more suggestion");
  if (first) first.append(h("li.step", command("", report.library.command)));
  return first && section("Suggestions for your library", "", first, more, leftOut(ranked, "suggestion"));
}
