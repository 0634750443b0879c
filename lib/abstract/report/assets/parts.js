const TONES = { act: "bad", error: "bad", regressed: "bad", discuss: "warn", warning: "warn", improved: "good" };

const MEANINGS = {
  success: "Nothing went wrong that is held against the skill",
  partial: "It met a fault in the skill and got past it",
  failure: "It met a fault and did not get past it, or was corrected, stopped or rated low",
  unknown: "It had no fair chance, so it stays out of the rate",
};

const badge = (key, label = key) => h(`span.badge.${TONES[key] ?? ""}`, capital(label));
const swatch = (outcome) => h(`span.swatch.${outcome}`);
const aside = (text) => [" ", h("span.quiet.small.tight", `· ${text}`)];
const note = (...text) => h("p.quiet.small", text);

// Namesakes from different projects are told apart by a number.
const addresses = new Map();
for (const skill of report.skills) {
  skill.address = `#skill/${encodeURIComponent(skill.name)}`;
  for (let number = 2; addresses.has(skill.address); number++) {
    skill.address = `#skill/${encodeURIComponent(skill.name)}/${number}`;
  }
  addresses.set(skill.address, skill);
}
const skillLink = (skill) => h("a", { href: skill.address }, skill.name);

function section(title, remark, ...body) {
  return h("section", { "aria-label": title }, h("div.line", h("h2", title), remark && note(remark)), body);
}

// Each entry is [label, value, remark].
function figures(entries) {
  const figure = ([label, value, remark]) => h("div", h("dt", label), h("dd.value", value), remark && h("dd", remark));
  return h("dl.figures", entries.filter(Boolean).map(figure));
}

function legend() {
  const entry = (outcome) => h("li", { title: MEANINGS[outcome] }, swatch(outcome), capital(outcome));
  return h("ul.line.legend.quiet.small", OUTCOMES.map(entry));
}

function outcomeMeter(outcomes) {
  const label = outcomesText(outcomes);
  const parts = outcomes.map((count, index) => count && h(`span.${OUTCOMES[index]}`, { style: { flexGrow: count } }));
  const meter = h("span.meter", { role: "img", "aria-label": label }, parts);
  return h("span.outcomes", { title: label }, meter, successText(outcomes));
}

function quote(caption, text, tone = "") {
  return text && h(`figure.quote.${tone}`, h("figcaption", caption), h("pre", text));
}

// An error or a finding: what was seen, the lines behind it, and what would mend it.
function sighting({ summary, error, runs, place, quote: lines, call, fix, cure }) {
  return h(
    "div.stack",
    h("p", error ? h("code", summary) : summary, runs && aside(plural(runs, "run"))),
    lines ? quote(place || "In the text that ran", lines, "bad") : place && note(place),
    quote("The call that failed", call),
    quote("Then this worked", fix, "good"),
    cure && h("p", h("span.quiet", "Cure: "), cure),
  );
}

function command(label, text) {
  const code = h("code", text);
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
