// The plot units, and their colours.
"use strict";

/** Without a current analysis of our own, the units are those files of 剧情/ that state their range. */
function writtenUnits() {
  const field = (text, name) => new RegExp(String.raw`^[-|*\s]*${name}[|*：:\s]+([^|\n]*)`, "m").exec(text)?.[1].trim();
  const units = [...documents].flatMap(([file, text]) => {
    if (!file.startsWith("剧情/") || [RHYTHM, MODULES, STORYLINES].includes(file)) return [];
    const [, first, last = first] =
      /^第?\s*(\d+)(?:\s*章?\s*[-–—~～至到]\s*第?\s*(\d+))?/.exec(field(text, "章节范围")) ?? [];
    if (!(positionOf(first) <= positionOf(last))) return [];
    const within = book.chapters.slice(positionOf(first), positionOf(last) + 1).map((chapter) => chapter.number);
    const cited = within.filter((number) => text.includes(`第${number}章 P`));
    const type = field(text, "类型")?.slice(0, 6) || "剧情";
    return {
      file,
      title: documentTitle(file),
      type,
      first: +first,
      last: +last,
      chapters: cited.length ? cited : within,
    };
  });
  return units.sort((a, b) => positionOf(a.first) - positionOf(b.first));
}

if (!book.units.length) book.units = writtenUnits();
const unitTypes = [...new Set(book.units.map((unit) => unit.type))];
const unitTint = (unit) => seriesTint(unitTypes.indexOf(unit.type));
