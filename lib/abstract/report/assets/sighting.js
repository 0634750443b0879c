// Backticks in our own sentences mark code.
const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code.chip", part) : part));

function quote(caption, text, tone = "") {
  return text && h(`figure.quote.${tone}`, h("figcaption", caption), h("pre", text));
}

// The two texts, each with the words marked in which it differs from the other.
function contrasted(one, other) {
  const [a, b] = [one, other].map((text) => text.split(/(\s+|[`,/])/));
  let [start, end] = [0, 0];
  const shared = Math.min(a.length, b.length);
  while (start < shared && a[start] === b[start]) start++;
  while (start + end < shared && a.at(-1 - end) === b.at(-1 - end)) end++;
  const middles = [a, b].map((words) => words.slice(start, words.length - end));
  return [a, b].map((words, side) => {
    const [own, other] = [middles[side], middles[1 - side]];
    const marked = other.length > 1 ? own : [own.join("")]; // an addition is marked in one piece
    const mark = (word) => (word.trim() && !other.includes(word) ? h("mark", word) : word);
    return [words.slice(0, start).join(""), marked.map(mark), words.slice(words.length - end).join("")];
  });
}

function proposedEdit(current, edit) {
  const [was, now] = contrasted(current, edit);
  const lines = h("pre.diff.signed", h("del", was), h("ins", now));
  return h("figure.edit", h("figcaption", "Proposed edit"), lines);
}

function calls({ call, fix, fate = "Failed" }) {
  const [failed, worked] = call && fix ? contrasted(call, fix) : [call, fix];
  const row = (tone, label, text) => text && [h(`dt.${tone}`, label), h("dd", h("pre", text))];
  return (
    (call || fix) && h("dl.calls", row("bad", fate, failed), row("good", call ? "Then worked" : "Worked", worked))
  );
}

const headline = ({ summary, error }) => (error ? h("code", summary) : prose(summary));

// What was seen, the words and calls behind it, and what would fix it. `source` shows the lines at fault.
function sighting(seen, source, count) {
  return h(
    "div.stack",
    h("p", headline(seen), count && aside(plural(count, "run"))),
    seen.cited?.items.map((words) => h("blockquote", `“${words}”`)),
    source,
    (seen.call || !seen.edit) && calls(seen),
    quote("Traceback", seen.traceback),
    seen.edit && proposedEdit(seen.quote, seen.edit),
    seen.cure && h("p.cure", h("strong", "Fix: "), prose(seen.cure)),
  );
}

function sourceOf({ place, line, quote: lines, edit, general }, skill) {
  if (general && !place) return null; // no line of the text that ran is at fault
  const where = place || "In the text that ran";
  const caption = line ? h("a", { href: `${skill.address}?line=${line}` }, where) : where;
  return lines && !edit && !general ? quote(caption, lines) : (place || line) && note(caption);
}
