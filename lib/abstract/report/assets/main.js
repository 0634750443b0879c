const [overview, detail, themeButton] = ["overview", "skill", "theme"].map((id) => document.getElementById(id));

function totals() {
  const { skills } = report;
  const outcomes = OUTCOMES.map((_, index) => sum(skills.map((skill) => skill.outcomes[index])));
  const listed = (chosen, unit) => sum(chosen.map((skill) => skill.listing?.[unit] ?? 0));
  const unused = skills.filter(neverUsed);
  const over = listed(skills, "characters") > report.budget;
  return figures([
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

let left = null; // where the reader was in the overview, so that going back returns there

function route() {
  const skill = addresses.get(location.hash);
  if (skill && !overview.hidden) left = { scroll: scrollY, focus: document.activeElement };
  overview.hidden = Boolean(skill);
  detail.hidden = !skill;
  fill(detail, skill && skillPage(skill));
  document.title = skill ? `${skill.name} · Skill report` : "Skill report";
  (skill ? detail.querySelector("h1") : left?.focus)?.focus({ preventScroll: true });
  scrollTo(0, skill ? 0 : (left?.scroll ?? 0));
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
setTheme(systemDark.matches);
systemDark.addEventListener("change", () => setTheme(systemDark.matches));
themeButton.addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));

const covered = report.days ? `Last ${plural(report.days, "day")}` : "All history";
const made = `${dayAndMonth(report.made)} ${year(report.made)}, ${clockTime(report.made)}`;
fill(document.getElementById("about"), about());
fill(
  overview,
  h("div.title", h("div", h("h1", "Skill report"), note(`${covered}, to ${made}`)), report.skills.length && totals()),
  report.skills.length ? [whatToFix(), skillTable()] : h("section", nothingFound()),
);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("keydown", shortcut);
route();
