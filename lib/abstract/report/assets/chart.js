const FLAG_WIDTH = 28;
const FLAG_HEIGHT = 22;
const LEADER = 12;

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
  const events = changeEvents(skill.changes, at);
  const band = versionBand(skill, at, bars.length);
  const [flags, ticks] = [h("div.flags"), h("div.ticks")];
  const markers = events.map(({ share }) => h("span.marker", { style: { left: percent(share) } }));
  const plot = h("div.plot", columns, markers);
  const chart = h(
    "div.chart",
    { role: "img", "aria-label": `Runs per ${stepName(step)}: ${outcomesText(skill.outcomes)}. The figures follow.` },
    flags,
    h("div.scale", h("span", whole(tallest)), h("span", "0")),
    plot,
    band.length && h(`div.band.${band.length > 8 ? "crowded" : ""}`, band),
    ticks,
  );
  new ResizeObserver(() => {
    placeFlags(flags, events, plot.clientWidth);
    placeTicks(ticks, bars.length, when, plot.clientWidth);
  }).observe(plot);
  const key = note(
    events.length && "A numbered flag is a change, and a struck-out one its undoing. ",
    band.length && "The band gives the version of the text that ran.",
  );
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
    h("div.card.padded.stack", chart, key, legend()),
    h("details", h("summary.quiet.small", "The same as a table"), counts),
  );
}

function changeEvents(changes, at) {
  const events = changes.items.flatMap((change, index) => {
    const number = size(changes) - index;
    return [
      { time: change.applied, number, style: "", title: `${change.summary}: ${change.label}` },
      { time: change.undone, number, style: "undone", title: `Undone: ${change.summary}` },
    ];
  });
  return events
    .map((event) => ({ ...event, share: at(event.time) }))
    .filter(({ time, share }) => time !== null && share >= 0 && share <= 1)
    .sort((a, b) => a.time - b.time || a.number - b.number);
}

// Flags that would touch move apart, into more rows if need be, and a line leads from each to its time.
function placeFlags(holder, events, width) {
  const rows = Math.ceil((events.length * FLAG_WIDTH) / Math.max(width, FLAG_WIDTH));
  const gap = FLAG_WIDTH / rows;
  const places = events.map(({ share }) => share * width);
  for (const index of places.keys()) places[index] = Math.max(places[index], (places[index - 1] ?? 0) + gap * !!index);
  for (const index of [...places.keys()].reverse()) {
    places[index] = Math.min(places[index], (places[index + 1] ?? width + gap - FLAG_WIDTH / 2) - gap);
  }
  const drawn = events.map(({ share, number, style, title }, index) => {
    const [across, up] = [places[index] - share * width, LEADER + (index % rows) * FLAG_HEIGHT];
    const line = {
      left: percent(share),
      width: `${Math.hypot(across, up)}px`,
      rotate: `${Math.atan2(-up, across)}rad`,
    };
    const place = { left: `${places[index]}px`, bottom: `${up}px` };
    return [h("span.leader", { style: line }), h(`span.flag.${style}`, { title, style: place }, String(number))];
  });
  holder.style.height = `${rows ? LEADER + rows * FLAG_HEIGHT : LEADER}px`;
  fill(holder, drawn);
}

function placeTicks(holder, count, when, width) {
  const room = 7 * Math.max(when(0).length, when(count - 1).length) + 8;
  const every = Math.ceil(count / Math.max(1, Math.min(7, Math.floor(width / (1.5 * room)))));
  const tick = (index) => {
    const left = `clamp(${room / 2}px, ${percent((index + 0.5) / count)}, 100% - ${room / 2}px)`;
    return h("span", { style: { left } }, when(index));
  };
  fill(holder, [...Array(count).keys()].filter((index) => (count - 1 - index) % every === 0).map(tick));
}

// Each stretch reaches to the next one's first run, and the band covers whole bars.
function versionBand({ stretches, versions }, at, count) {
  if (stretches.length < 2) return [];
  const barStart = (time) => Math.floor(at(time) * count) / count;
  const last = Math.max(stretches.at(-1)[1], ...versions.items.map((version) => version.last));
  const edges = [...stretches.map(([, first], index) => (index ? at : barStart)(first)), barStart(last) + 1 / count];
  const indent = `min(${percent(edges[0])}, 100% - ${Math.min(stretches.length, 8) * 1.625}rem)`;
  return stretches.map(([number, first], index) => {
    const style = { width: percent(edges[index + 1] - edges[index]), marginLeft: index ? 0 : indent };
    return h("span", { style, title: `Version ${number}, from ${dateAndTime(first)}` }, h("span", `v${number}`));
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
