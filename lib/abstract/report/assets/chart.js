const percent = (share) => `${100 * share}%`;

function stepName(step) {
  const units = [
    ["week", 7 * DAY],
    ["day", DAY],
    ["hour", 3600],
    ["minute", 60],
  ];
  const [unit, length] = units.find(([, seconds]) => step >= seconds);
  return step === length ? unit : plural(step / length, unit);
}

function outcomeChart(skill) {
  const { start, step, bars } = skill.chart;
  const span = step * bars.length;
  const at = (time) => (time - start) / span;
  const when = (index) => (step < DAY ? dateAndTime : date)(start + index * step);
  const tallest = Math.max(...bars.map(sum));

  const columns = bars.map((outcomes, index) => {
    const piece = (count, kind) =>
      count && h(`span.${OUTCOMES[kind]}`, { style: { height: percent(count / tallest) } });
    return h("div.bar", { title: `${when(index)}: ${outcomesText(outcomes) || "no runs"}` }, outcomes.map(piece));
  });
  const every = Math.ceil(bars.length / 7);
  const margin = step < DAY ? "2.5rem" : "1.25rem";
  const tick = (index) => {
    const left = `clamp(${margin}, ${percent((index + 0.5) / bars.length)}, 100% - ${margin})`;
    return h("span", { style: { left } }, when(index));
  };
  const ticks = [...bars.keys()].filter((index) => (bars.length - 1 - index) % every === 0).map(tick);
  const markers = changeMarkers(skill.changes, at);
  const band = versionBand(skill.versions.items, at, bars.length);

  const chart = h(
    "div.chart",
    { role: "img", "aria-label": `Runs per ${stepName(step)}: ${outcomesText(skill.outcomes)}. The figures follow.` },
    h("div.scale", h("span", whole(tallest)), h("span", "0")),
    h("div.plot", columns, markers),
    band.length && h("div.band", band),
    h("div.ticks", ticks),
  );
  const key = legend();
  if (markers.length) key.append(h("li", h("span.flag", "n"), " Change, as numbered below"));
  if (band.length) key.append(h("li", "v1: version of the text"));
  const counts = table(
    [
      { title: "From", style: "tight", cell: (index) => when(index) },
      ...OUTCOMES.map((name, kind) => ({
        title: capital(name),
        style: "number",
        cell: (index) => whole(bars[index][kind]),
      })),
    ],
    [...bars.keys()].filter((index) => sum(bars[index])),
  );
  return section(
    "Outcomes over time",
    `Runs per ${stepName(step)}`,
    h("div.card.padded.stack", chart, key),
    h("details", h("summary.quiet.small", "The same as a table"), counts),
  );
}

function changeMarkers(changes, at) {
  const marker = (time, number, title, style) =>
    time !== null && at(time) >= 0 && at(time) <= 1
      ? h("span.marker", { style: { left: percent(at(time)) } }, h(`span.flag.${style}`, { title }, String(number)))
      : [];
  return changes.items
    .flatMap((change, index) => {
      const number = size(changes) - index;
      return [
        marker(change.applied, number, `${change.summary}: ${change.label}`, ""),
        marker(change.undone, number, `Undone: ${change.summary}`, "undone"),
      ].flat();
    })
    .reverse();
}

// Versions come newest first. Each reaches to the next one's first run, and the band covers whole bars.
function versionBand(versions, at, count) {
  const barStart = (time) => Math.floor(at(time) * count) / count;
  const end = barStart(Math.max(...versions.map((version) => version.last))) + 1 / count;
  return versions.map((version, index) => {
    const from = version.number === 1 ? barStart(version.first) : at(version.first);
    const to = index ? at(versions[index - 1].first) : end;
    const style = { left: percent(from), width: percent(to - from) };
    return h(
      "span",
      { style, title: `Version ${version.number}, first run ${dateAndTime(version.first)}` },
      `v${version.number}`,
    );
  });
}

function versionTable(versions) {
  const columns = [
    { title: "Version", style: "wide", heading: true, cell: (each) => [`v${each.number} `, h("code.quiet", each.id)] },
    { title: "First run", style: "tight", cell: (each) => dateAndTime(each.first) },
    { title: "Last run", style: "tight", cell: (each) => dateAndTime(each.last) },
    { title: "Runs", style: "number", cell: (each) => whole(sum(each.outcomes)) },
    { title: "Success", cell: (each) => outcomeMeter(each.outcomes) },
  ];
  return section("Versions", "Each text that ran", table(columns, versions.items), leftOut(versions, "version"));
}
