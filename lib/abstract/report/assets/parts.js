const TONES = {
  act: "bad",
  error: "bad",
  regressed: "bad",
  came_back: "bad",
  discuss: "warn",
  warning: "warn",
  not_used: "warn",
  improved: "good",
  used: "good",
  gone: "good",
};

const MEANINGS = {
  success: "Nothing is held against the skill.",
  partial: "The run met a fault in the skill and got past it.",
  failure: "It did not get past a fault, or was corrected or rated low.",
  unknown: "It had no fair chance, so it stays out of the rate.",
};

const badge = (key, label = key) => h(`span.badge.${TONES[key] ?? ""}`, capital(label));
const swatch = (outcome) => h(`span.swatch.${outcome}`);
const aside = (text) => [" ", h("span.quiet.small.tight", `· ${text}`)];
const note = (...text) => h("p.quiet.small", text);

const whereabouts = (skill) => skill.namesake && h("span.quiet.small", skill.path || "no file here");
const skillLink = (skill) => [h("a", { href: skill.address }, skill.name), whereabouts(skill)];

function section(title, remark, ...body) {
  return h("section", { "aria-label": title }, h("div.line", h("h2", title), remark && note(remark)), body);
}

// Each entry is [label, value, remark].
function figures(entries) {
  const figure = ([label, value, remark]) => h("div", h("dt", label), h("dd.value", value), remark && h("dd", remark));
  return h("dl.figures", entries.filter(Boolean).map(figure));
}

function legend() {
  const entry = (outcome) => h("div", h("dt", swatch(outcome), capital(outcome)), h("dd", MEANINGS[outcome]));
  return h("dl.legend", OUTCOMES.map(entry));
}

function outcomeMeter(outcomes, remark) {
  const label = outcomesText(outcomes);
  const parts = outcomes.map((count, index) => count && h(`span.${OUTCOMES[index]}`, { style: { flexGrow: count } }));
  const meter = h("span.meter", { role: "img", "aria-label": label }, parts);
  return h("span.outcomes", { title: label }, meter, successText(outcomes), remark && h("span.quiet.small", remark));
}

function command(label, text) {
  const words = text.split(/( )/).map((word) => (word.startsWith("--") ? h("span.tight", word) : word));
  const code = h("code", words);
  const button = h("button.plain", { type: "button", "aria-live": "polite", onclick: copy }, "Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code); // no leave to use the clipboard
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }
  return h("div.command", label && h("span.quiet.small", label), code, button);
}

// The first few items, and the rest behind a fold.
function firstFew(key, items, count, list, noun) {
  const rest = items.slice(count);
  const more = rest.length && foldable(key, false, h("summary.quiet.small", plural(rest.length, noun)), list(rest));
  return [items.length && list(items.slice(0, count)), more];
}

function leftOut(some, noun, where = "") {
  return (
    some.more &&
    note(
      `${plural(some.more, some.items.length ? `more ${noun}` : noun)} not shown.`,
      where && [" See ", h("code", where), "."],
    )
  );
}

function rows(some, render, noun, where) {
  const list =
    some.items.length &&
    h(
      "ul.card.rows",
      some.items.map((item, index) => h("li", render(item, index))),
    );
  return [list, leftOut(some, noun, where)];
}

// A column is {title, style, cell(item)}. One whose style is "wide" gets a line of its own on a phone.
function tableRow(columns, item) {
  const cells = columns.map(({ title, style = "", cell, heading }) => {
    const content = cell(item);
    const attributes = { scope: heading ? "row" : null, "data-label": style === "wide" ? null : title };
    return content ? h(`${heading ? "th" : "td"}.${style}`, attributes, content) : h(`td.blank.quiet.${style}`, "–");
  });
  return h("tr", cells);
}

function table(columns, items) {
  const head = columns.map(({ title, style = "" }) => h(`th.${style}`, { scope: "col" }, title));
  const body = items.map((item) => tableRow(columns, item));
  return items.length && h("div.card", h("table", h("thead", h("tr", head)), h("tbody", body)));
}
