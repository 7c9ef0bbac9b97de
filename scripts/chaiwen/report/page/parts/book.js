// The book's data, and addresses in it: "3" is a chapter, "3.5" a plot point, "3¶5" a paragraph, "3.5-7" a run.
"use strict";

const book = stored("book");
const positions = new Map(book.chapters.map((chapter, position) => [chapter.number, position]));
const summarised = book.chapters.filter((chapter) => chapter.points);

/** Where an address's chapter stands in reading order, which chapter numbers need not follow. */
const positionOf = (address) => positions.get(parseInt(address));
const chapterAt = (address) => book.chapters[positionOf(address)];
/** In chapters, of a volume, an arc, a unit or any other stretch. */
const lengthOf = ({ first, last }) => positionOf(last) - positionOf(first) + 1;
const chapterName = (chapter) => `第${chapter.number}章 ${chapter.title}`.trim();
const chapterRange = ({ first, last }) => (first === last ? `第${first}章` : `第${first}-${last}章`);
const addressLabel = (address) => address.replace(/^\d+/, "第$&章").replace(".", " P").replace("¶", " ¶");
const paragraphsOf = (number) => stored("text")[number] ?? [];
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const byReadingOrder = (a, b) => positionOf(a) - positionOf(b) || a.split(".")[1] - b.split(".")[1];

function pointsOf(chapter) {
  const rows = stored("notes")[chapter]?.points ?? [];
  return rows.map(([number, title, event, kind, tone, span]) => {
    return { at: `${chapter}.${number}`, number, title, event, kind, tone, span };
  });
}

const pointAt = (address) => pointsOf(parseInt(address)).find((point) => point.at === address);

/** The points and paragraphs that an address within one chapter stands for, or null if the book has no such chapter. */
function resolve(address) {
  const [, number, mark, first, last = first] = /^(\d+)(?:([.¶])(\d+)(?:-(\d+))?)?$/.exec(address) ?? [];
  const chapter = chapterAt(number);
  if (!chapter) return null;
  const points = mark === "." ? pointsOf(chapter.number).filter((p) => p.number >= first && p.number <= last) : [];
  const spans = mark === "¶" ? [[+first, +last]] : points.map((point) => point.span).filter(Boolean);
  const covers = (paragraph) => spans.some((span) => span[0] <= paragraph && paragraph <= span[1]);
  return { chapter, mark, points, covers };
}
