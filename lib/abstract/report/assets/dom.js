const report = JSON.parse(document.getElementById("data").textContent);

// h("p.quiet", {title}, "text", node, …). A string only ever becomes a text node; empty children are left out.
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style")
      Object.assign(element.style, value); // the policy forbids a style attribute
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

// A list that may have been cut to fit the page is {items, more}.
const size = (some) => some.items.length + some.more;
