// Finding words whichever way the book spells them, simplified or traditional.
"use strict";

const spellings = new Map(
  Object.entries(book.spellings).flatMap(([simple, others]) =>
    [simple, ...others].map((one) => [one, simple + others]),
  ),
);

/** Its `test` wants every word of the query, and its `marked` highlights them around the first. */
function matcher(query) {
  const anySpelling = (letter) =>
    `[${[...(spellings.get(letter) ?? letter)].map((one) => `\\u{${one.codePointAt(0).toString(16)}}`).join("")}]`;
  const sources = query
    .trim()
    .split(/\s+/)
    .map((word) => [...word].map(anySpelling).join(""));
  const [words, any] = [sources.map((source) => new RegExp(source, "iu")), new RegExp(sources.join("|"), "giu")];
  return {
    test: (text) => words.every((word) => word.test(text)),
    marked(text) {
      const start = text.length > 120 ? Math.max(0, text.search(any) - 30) : 0;
      const part = `${start ? "…" : ""}${text.slice(start, start + 120)}${start + 120 < text.length ? "…" : ""}`;
      return replaced(part, any, (found) => h("mark", found[0]));
    },
  };
}
