const [overview, detail, themeButton] = ["overview", "skill", "theme"].map((id) => document.getElementById(id));

function totals() {
  const { skills } = report;
  const outcomes = OUTCOMES.map((_, index) => sum(skills.map((skill) => skill.outcomes[index])));
  const listed = (chosen, unit) => sum(chosen.map((skill) => skill.listing?.[unit] ?? 0));
  const unused = skills.filter(neverUsed);
  const over = listed(skills, "characters") > report.budget;
  const troubled = skills.filter(needsWork).length;
  return figures([
    troubled && ["Needs work", whole(troubled), troubled === 1 ? "skill" : "skills"],
    ["Skills", whole(skills.length), anyRuns && `${whole(skills.filter((skill) => skill.runs).length)} used`],
    ["Runs", whole(sum(outcomes)), report.older && `${whole(report.older)} more are older`],
    judged(outcomes) && ["Success", successText(outcomes), setbacksText(outcomes)],
    listed(skills, "tokens") && [
      "Listing cost",
      whole(listed(skills, "tokens")),
      over ? "tokens, more than the listing holds" : "tokens a session",
    ],
    unused.length && ["Never used", whole(unused.length), `${plural(listed(unused, "tokens"), "token")} of that cost`],
  ]);
}

function firstScreen() {
  const beside = [results(), librarySuggestions()].filter(Boolean);
  return h("div.first", h("div", whatToFix(), declined()), beside.length && h("aside", beside));
}

function about() {
  const skipped = Object.entries(report.skipped).map(([cause, count]) => `${whole(count)} ${cause}`);
  return [
    skipped.length && h("p", `Skipped in transcripts and logs: ${skipped.join(", ")}.`),
    h(
      "p",
      `Made by abstract ${report.version}. This page loads and sends nothing. `,
      "It quotes prompts and errors, with secrets redacted: read it before you share it.",
    ),
  ];
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  themeButton.textContent = dark ? "Light theme" : "Dark theme";
}

let [shownAt, focused] = [null, null]; // so that going back returns to where the reader was

function route() {
  const { skill, line } = addressed();
  const loading = shownAt === null;
  if (skill && !overview.hidden) focused = document.activeElement;
  shownAt = skill ? location.hash : "#";
  const top = loading || !skill ? view.scroll[shownAt] : undefined;
  overview.hidden = Boolean(skill);
  detail.hidden = !skill;
  fill(detail, skill && skillPage(skill));
  document.title = [skill?.name, skill?.namesake && skill.path, "Skill report"].filter(Boolean).join(" · ");
  (skill ? detail.querySelector("h1") : focused)?.focus({ preventScroll: true });
  scrollTo(0, top ?? 0);
  if (skill && line && top === undefined) goToLine(line);
}

function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const search = document.getElementById("search");
  if (event.key === "Escape" && overview.hidden) location.hash = "";
  if (event.key === "/" && search && !overview.hidden && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
}

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const applyTheme = () => setTheme(view.dark ?? systemDark.matches);
applyTheme();
systemDark.addEventListener("change", applyTheme);
themeButton.addEventListener("click", () => {
  view.dark = document.documentElement.dataset.theme !== "dark";
  applyTheme();
});

const covered = report.days ? `Last ${plural(report.days, "day")}` : "All history";
const made = `${dayAndMonth(report.made)} ${year(report.made)}, ${clockTime(report.made)}`;
fill(document.getElementById("about"), about());
fill(
  overview,
  h("div.title", h("div", h("h1", "Skill report"), note(`${covered}, to ${made}`)), report.skills.length && totals()),
  report.skills.length ? [firstScreen(), skillTable()] : h("section", nothingFound()),
);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("scroll", () => (view.scroll[shownAt] = scrollY));
addEventListener("keydown", shortcut);
route();
