// Building elements and reading the page's data. A string always becomes a text node, never markup.
"use strict";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("a.chip", {href}, "text"). Attributes are optional; empty children and false attributes are left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of present(children)) element.append(child);
  return element;
}

const parsedData = new Map();

/** Parsed when it is first asked for, so that a long book's text does not hold up the first screen. */
function stored(name) {
  if (!parsedData.has(name)) parsedData.set(name, JSON.parse(document.getElementById(`data-${name}`).textContent));
  return parsedData.get(name);
}
