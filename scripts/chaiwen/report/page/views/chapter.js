// A chapter as an annotated edition: each plot point stands beside its paragraphs.
"use strict";

function annotated(chapter, marked) {
  const [text, points] = [paragraphsOf(chapter.number), pointsOf(chapter.number)];
  const startOf = (point) => Math.max(1, Math.min(point.span?.[0] ?? 1, book.shared ? Infinity : text.length));
  const starts = [...new Set([1, ...points.map(startOf)])].sort((a, b) => a - b);
  const isCited = (point) => marked?.points.some(({ at }) => at === point.at);
  const located = points.every((point) => point.span);
  return (located ? starts : [1]).map((start, index, all) => {
    const notes = points.filter((point) => !located || startOf(point) === start);
    const part = text.slice(start - 1, (all[index + 1] ?? Infinity) - 1);
    return h(
      "div.passage",
      points.length > 0 &&
        h(
          "div.margin",
          notes.map((point) => pointNote(point, isCited(point))),
        ),
      text.length > 0 &&
        h(
          "div.text",
          part.map((words, n) => paragraph(words, start + n, marked?.covers(start + n))),
        ),
    );
  });
}

function craft({ formula, expansions }) {
  const columns = ["关键信息", "原文如何扩写", "技法", "读者情绪", "可复用提醒"];
  return (
    formula.length + expansions.length > 0 &&
    h(
      "div.prose",
      card(
        "这一章的写法",
        formula.length > 0 && table(["项目", "内容"], formula),
        expansions.length > 0 && table(columns, expansions),
      ),
    )
  );
}

function chapterView(number, query) {
  const position = positionOf(number);
  const chapter = book.chapters[position];
  if (!chapter) return null;
  const notes = stored("notes")[chapter.number];
  const marked = resolve(query.get("mark") ?? "");
  const holds = ({ first, last }) => positionOf(first) <= position && position <= positionOf(last);
  const reading = `章节/第${chapter.number}章_深度拆解.md`;
  const turn = () =>
    h(
      "p.turn",
      [-1, 1].map((step) => {
        const other = book.chapters[position + step];
        return h("span", other && [step < 0 && "← ", chapterLink(other), step > 0 && " →"]);
      }),
    );
  const renumbered = chapter.own !== null && chapter.own !== chapter.number && ` · 原书标作第${chapter.own}章`;
  return h(
    "div.narrow",
    turn(),
    heading(chapterName(chapter), `${count(chapter.chars)} 字`, renumbered, !notes && " · 这一章还没有摘要"),
    h(
      "p",
      [...book.volumes, ...book.arcs].filter(holds).map((part) => chip(zoomLink(part), part.title)),
      book.units
        .filter((unit) => unit.chapters.includes(chapter.number))
        .map((unit) => chip(link("doc", unit.file), unit.title)),
      documents.has(reading) && chip(link("doc", reading), "深度拆解"),
    ),
    notes && h("p.lede", notes.synopsis),
    card(null, book.shared && note(NO_TEXT), annotated(chapter, marked?.chapter === chapter ? marked : null)),
    notes && craft(notes),
    turn(),
  );
}
