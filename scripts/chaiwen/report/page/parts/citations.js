// Turning the sources that a sentence names into links.
"use strict";

const CITED = (() => {
  const to = String.raw`\s*[-–—~～至到]\s*`;
  const chapters = String.raw`第\s*(?<chapters>\d+(?:(?:${to}第?|\s*[/、,，]\s*)\d+)*)\s*章`;
  const place = String.raw`\s*(?<mark>[P¶])(?<first>\d+)(?:${to}[P¶]?(?<last>\d+)(?![\d章]))?`;
  return new RegExp(String.raw`(?=第\s*\d|¶\d)(?:${chapters})?(?:${place})?|(?<id>\b(?:EM|RH|TR)-\d+)`, "g");
})();

/** Opens the source over the current view. In a new tab, it opens the chapter at that place. */
function citation(address, label = addressLabel(address)) {
  if (positionOf(address) === undefined) return h("span", { title: "这本书里没有这一章" }, label);
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openSource(address);
  };
  return h("a.cite", { href: link("chapter", parseInt(address), { mark: address }), onclick }, label);
}

function citedLinks(found, ownChapter) {
  const { chapters = ownChapter, mark, first, last, id } = found.groups;
  if (id) {
    const [view, name] = id.startsWith("EM") ? ["modules", ""] : ["doc", RHYTHM];
    return h("a.cite", { href: link(view, name, { find: id }) }, id);
  }
  if (!chapters) return found[0];
  const numbers = chapters.match(/\d+/g);
  if (mark) return citation(`${+numbers.at(-1)}${mark === "P" ? "." : "¶"}${first}${last ? `-${last}` : ""}`, found[0]);
  if (numbers.length === 1) return citation(numbers[0], found[0]);
  return found[0].split(/(\d+)/).map((part, index) => (index % 2 ? citation(part, part) : part));
}

/** The text as nodes. A bare ¶12 belongs to `ownChapter`. */
function withCitations(text, ownChapter) {
  const linked = (part) => replaced(part, CITED, (found) => citedLinks(found, ownChapter));
  const sources = /(（(?:第\d+(?:-\d+)?章|[P¶]\d+(?:-\d+)?|[ ；至])+）)/;
  return text.split(sources).map((part, index) => (index % 2 ? h("span.sources", linked(part)) : linked(part)));
}

/** Like String.replace, but with nodes for the matches. */
function replaced(text, pattern, node) {
  const nodes = [];
  let end = 0;
  for (const found of text.matchAll(pattern)) {
    if (!found[0]) continue;
    nodes.push(text.slice(end, found.index), node(found));
    end = found.index + found[0].length;
  }
  return [...nodes, text.slice(end)];
}
