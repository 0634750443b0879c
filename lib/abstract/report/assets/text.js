const FOLDS_FROM = 70; // lines in the text
const SHORTEST_FOLD = 12;
const LINES_BESIDE_A_FOLD = 3;

// Each line with its number and its part in the Markdown. A gap stands for lines that did not fit the page.
function numbered({ items }) {
  let [number, fence, front] = [0, "", items[0] === "---"];
  return items.map((text) => {
    if (typeof text === "number") {
      [number, fence, front] = [number + text, "", false];
      return { number: number - text + 1, gap: text };
    }
    const ticks = text.match(/^\s*(`{3,}|~{3,})/)?.[1] ?? "";
    const style = front || ticks ? "faint" : !fence && /^#{1,6} /.test(text) ? "heading" : "";
    if (ticks) fence = !fence ? ticks : ticks.startsWith(fence) ? "" : fence;
    if (++number > 1 && text === "---") front = false;
    return { number, text, style };
  });
}

// `followed` includes the runs that altered the step or in which it failed.
function stepOf([line, end, followed, applicable, altered, failed, usually]) {
  const skipped = applicable - followed;
  const often = (count) => count > 0 && count >= applicable / 5;
  const tone = !applicable
    ? "unseen"
    : failed > 1 && often(failed)
      ? "bad"
      : often(altered + skipped + failed)
        ? "warn"
        : "good";
  return { line, end, followed, applicable, altered, failed, skipped, tone, usually: often(altered) && usually };
}

function stepCount({ followed, applicable, altered, failed, skipped }) {
  if (!applicable) return h("div.count.quiet", applicable === 0 ? "Not seen in a run" : "Not observable");
  const shares = { success: followed - altered - failed, partial: altered, failure: failed, unknown: skipped };
  const parts = Object.entries(shares).map(([style, n]) => n && h(`span.${style}`, { style: { flexGrow: n } }));
  const apart = Object.entries({ altered, failed, skipped }).filter(([, count]) => count);
  return h(
    "div.count",
    h("span", "Followed in ", h("strong", `${whole(followed)} of ${whole(applicable)}`)),
    h("span.meter", { "aria-hidden": "true" }, parts),
    apart.length && h("span.apart", apart.map(([word, count]) => `${word} in ${whole(count)}`).join(", ")),
  );
}

// The notes by the line that they follow, and the tone of each line that they quote.
function notesOf(skill) {
  const [notes, tones] = [new Map(), new Map()];
  function add({ line, quote: lines, general }, state, heading, body) {
    const end = line + (lines.match(/\n/g)?.length ?? 0);
    const tone = TONES[state] ?? "calm";
    for (let number = line; number <= end; number++) if (!general && !tones.has(number)) tones.set(number, tone);
    notes.set(end, [...(notes.get(end) ?? []), h(`div.note.stack.${tone}`, { role: "note" }, heading, body)]);
  }
  for (const found of skill.opportunities.items) {
    const placed = found.evidence.items.filter((each) => each.line && !each.review);
    for (const line of new Set(placed.map((each) => each.line))) {
      const here = placed.filter((each) => each.line === line);
      const heading = h("p.line", stateBadge(found.state), h("strong", found.title), h("span.quiet", found.metric));
      const waiting = [h("p", headline(here[0])), note(`It waits: ${found.held}.`)];
      add(here[0], found.state, heading, found.held ? waiting : here.map((seen) => sighting(seen)));
    }
  }
  for (const found of skill.findings.items.filter((each) => each.line && each.severity !== "note")) {
    const heading = h(
      "p",
      badge(found.severity),
      " ",
      prose(capital(found.summary)),
      ". ",
      h("span.quiet", prose(found.cure)),
    );
    add(found, found.severity, heading);
  }
  return { notes, tones };
}

// A step's lines, or those between two steps.
function blocksOf(lines, steps) {
  const blocks = [];
  let index = 0;
  for (const line of lines) {
    while (steps[index]?.end < line.number) index++;
    const step = !line.gap && steps[index]?.line <= line.number ? steps[index] : null;
    if (!blocks.length || blocks.at(-1).step !== step) blocks.push({ step, lines: [] });
    blocks.at(-1).lines.push(line);
  }
  return joinUnobservable(blocks.filter(({ lines: own }) => own.some((line) => line.gap || line.text.trim())));
}

// A list of steps that cannot be counted says so once.
function joinUnobservable(blocks) {
  const unobservable = (block) => block?.step && block.step.applicable === undefined;
  const joined = [];
  for (const block of blocks) {
    if (unobservable(block) && unobservable(joined.at(-1))) joined.at(-1).lines.push(...block.lines);
    else joined.push(block);
  }
  return joined;
}

// In a long text, the middle of a stretch with no fault in it opens on request.
function folded(lines, rows, isNoted) {
  const parts = [];
  for (let start = 0, end = 0; start < rows.length; start = end + 1) {
    for (end = start; end < rows.length && !isNoted(lines[end]);) end++;
    const plain = rows.slice(start, end);
    if (plain.length >= SHORTEST_FOLD + 2 * LINES_BESIDE_A_FOLD) {
      const hidden = plain.slice(LINES_BESIDE_A_FOLD, -LINES_BESIDE_A_FOLD);
      const fold = h("details.fold", h("summary", `Show ${plural(hidden.length, "line")}`), hidden);
      plain.splice(LINES_BESIDE_A_FOLD, hidden.length, fold);
    }
    parts.push(plain, rows[end]);
  }
  return parts;
}

function annotatedText(skill) {
  const { text } = skill;
  const [steps, { notes, tones }] = [text.steps.items.map(stepOf), notesOf(skill)];
  const row = ({ number, gap, text: words, style }) =>
    gap
      ? h("p.gap", `${plural(gap, "line")} left out to keep this page small`)
      : [
          h(
            `div.row.${tones.get(number) ?? ""}`,
            { id: `line-${number}`, "data-line": number },
            h(`code.${style}`, words),
          ),
          notes.get(number),
        ];
  const isNoted = (line) => line.gap || tones.has(line.number) || notes.has(line.number);
  const blocks = blocksOf(numbered(text.lines), steps).map(({ step, lines }) => {
    const rows = lines.map(row);
    const shown = text.lines.total > FOLDS_FROM ? folded(lines, rows, isNoted) : rows;
    const example =
      step?.usually &&
      !lines.some(isNoted) &&
      h("p.example", "Altered, for example, to ", h("code.chip", step.usually));
    return h(`div.block.${step?.tone ?? ""}`, step && stepCount(step), h("div.lines", shown, example));
  });
  const source = text.recorded ? "The last text that ran. It has no file here" : skill.path;
  return section(
    "Its text, as runs use it",
    text.runs && `From ${plural(text.runs, "run")} ${period}`,
    h(
      `div.card.text.${steps.length ? "" : "uncounted"}`,
      h("header.line", h("code", source), steps.length && note(stepSummary(steps))),
      blocks,
    ),
    leftOut(text.steps, "step count"),
    steps.length && stepLegend(),
  );
}

function stepSummary(steps) {
  const count = (...tones) => steps.filter((step) => tones.includes(step.tone)).length;
  const parts = {
    "mostly followed": count("good"),
    "often not": count("warn", "bad"),
    "with no count": count("unseen"),
  };
  const told = Object.entries(parts).flatMap(([words, number]) => (number ? `${whole(number)} ${words}` : []));
  return `${plural(steps.length, "step")}: ${told.join(", ")}`;
}

function stepLegend() {
  const entry = ([style, term, meaning]) => h("div", h("dt", style && swatch(style), term), h("dd", meaning));
  const entries = [
    ["success", "Followed", "It was done. A run that leaves no sign either way is not counted."],
    ["partial", "Altered", "Its command ran with other words."],
    ["failure", "Failed", "It was tried, and never worked in that run."],
    ["unknown", "Skipped", "It was required, and the run ended without it."],
    ["", "Not observable", "A script cannot tell whether it was done."],
  ];
  return h("dl.legend", entries.map(entry));
}

// Line 0 is the top of the text.
function goToLine(number) {
  const line = document.getElementById(`line-${number}`);
  line?.closest("details")?.setAttribute("open", "");
  (line ?? document.querySelector(".text")?.parentElement)?.scrollIntoView();
}
