// What the reader has chosen: theme, search, sorting, open rows and scroll. It outlasts a reload, and not the tab.
const VIEW_KEY = `abstract ${location.pathname}`;
const view = { search: "", filter: "All", column: "Runs", rising: false, dark: null, open: {}, scroll: {} };
try {
  Object.assign(view, JSON.parse(sessionStorage.getItem(VIEW_KEY)));
  addEventListener("pagehide", () => sessionStorage.setItem(VIEW_KEY, JSON.stringify(view)));
} catch {
  // The browser allows no storage, so each load starts afresh.
}

// A <details> that stays as the reader left it.
function foldable(key, open, ...children) {
  const element = h("details", { open: (view.open[key] ?? open) ? "" : null }, children);
  element.firstElementChild.addEventListener("click", () => (view.open[key] = !element.open));
  return element;
}

// Namesakes from different projects are told apart by a number.
const addresses = new Map();
for (const skill of report.skills) {
  let [suffix, number] = ["", 1];
  while (addresses.has(`#skill/${skill.name}${suffix}`)) suffix = `/${++number}`;
  if (suffix) skill.namesake = addresses.get(`#skill/${skill.name}`).namesake = true;
  skill.address = `#skill/${encodeURIComponent(skill.name).replaceAll("%3A", ":")}${suffix}`;
  addresses.set(`#skill/${skill.name}${suffix}`, skill);
}

// The skill and the line that the address names, however it was escaped.
function addressed() {
  const [, name, line] = location.hash.match(/^(.*?)(?:\?line=(\d+))?$/);
  try {
    return { skill: addresses.get(decodeURIComponent(name)), line };
  } catch {
    return { skill: addresses.get(name), line };
  }
}
