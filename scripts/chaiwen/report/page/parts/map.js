// The map of the book: volumes, arcs, plot units and chapters, one row under the other.
"use strict";

const MAP = { row: 30, chapters: 92, mostLanes: 6, left: book.arcs.length ? 44 : 34 };

/** Units that run at the same time get lanes of their own. */
function lanesOf(units) {
  const lanes = [];
  const end = (lane) => positionOf(lane.at(-1).last);
  for (const unit of units) {
    const free = lanes.find((lane) => end(lane) < positionOf(unit.first));
    if (free) free.push(unit);
    else if (lanes.length < MAP.mostLanes) lanes.push([unit]);
    else lanes.reduce((a, b) => (end(b) < end(a) ? b : a)).push(unit);
  }
  return lanes;
}

const mapRows = (range) =>
  [
    ["卷", book.volumes.filter(range.meets)],
    ["大剧情", book.arcs.filter(range.meets)],
    ...lanesOf(book.units.filter(range.meets)).map((lane, index) => [index ? "" : "剧情", lane]),
  ].filter(([, items]) => items.length);

function caption(text, x, y, width, tint) {
  const style = { text, x, y, width, overflow: "truncate", ellipsis: "…", verticalAlign: "middle", fontSize: 12 };
  return { type: "text", silent: true, style: { ...style, fontFamily: colour("sans"), fill: colour(tint) } };
}

function stretchShape(range, grid, item) {
  const [[x, whole], y, band] = [range.extent(grid, item), item.row * MAP.row, grid.width / range.chapters.length];
  const [width, tint] = [whole - Math.min(2, whole / 4), item.type ? unitTint(item) : "muted"];
  const moving = width > 12 ? (item.chapters ?? []).filter(range.has) : [];
  const under = (number) => range.x(grid, positionOf(number));
  return [
    box(x, y, width, MAP.row - 4, tint, width > 12 || !item.type ? 0.17 : 0.75, width > 12 ? 3 : 0),
    ...moving.map((n) => box(under(n), y + MAP.row - 7, Math.min(band + 0.5, x + width - under(n)), 3, tint, 1)),
    ...(width > 44 ? [caption(item.title, x + 5, y + 12, width - 7, "ink")] : []),
  ];
}

/** A bar up or down for the chapter's mood. Until any chapter has a summary, its length. */
const barOf = (chapter) => (summarised.length ? (chapter.mood ?? 0) : chapter.chars);

function chapterShape(range, grid, chapter, top, highest) {
  const [x, band] = [range.x(grid, positionOf(chapter.number)), grid.width / range.chapters.length];
  const [width, half] = [band > 5 ? band - 2 : band, (MAP.chapters - 26) / 2];
  const rise = (barOf(chapter) / highest) * (summarised.length ? 1 : 2);
  const [base, height] = [top + half * (summarised.length ? 1 : 2), Math.max(1, Math.abs(rise) * half)];
  const tint = chapter.points ? (rise < 0 ? "cool" : "warm") : "muted";
  return [
    box(x, top, width, 2 * half, "wash", band > 5 ? 0.6 : 0, 3),
    box(x, rise < 0 ? base : base - height, width, height, tint, chapter.points ? 0.85 : 0.4),
  ];
}

function mapOption(range, width) {
  const rows = mapRows(range);
  const top = rows.length * MAP.row + 4;
  const highest = book.chapters.reduce((most, chapter) => Math.max(most, Math.abs(barOf(chapter))), 0.5);
  const hrefOf = (item) => (item.file ? link("doc", item.file) : zoomLink(item));
  const stretches = rows.flatMap(([, items], row) => items.map((item) => ({ ...item, row, href: hrefOf(item) })));
  const names = [...rows.map(([name], row) => [name, row * MAP.row + 13]), ["章", top + 33]];
  return {
    grid: frame({ left: MAP.left, bottom: 22 }),
    xAxis: range.axis(width, { axisLine: { show: false } }),
    yAxis: { show: false },
    tooltip: {},
    series: [
      shapeSeries(
        stretches,
        (grid, item) => stretchShape(range, grid, item),
        (item) => tip(item.title, present([item.type, chapterRange(item)]).join(" · ")),
      ),
      shapeSeries(
        range.chapters.map((chapter) => ({ ...chapter, href: link("chapter", chapter.number) })),
        (grid, chapter) => chapterShape(range, grid, chapter, top, highest),
        (chapter) => tip(chapterName(chapter), `${count(chapter.chars)} 字`),
      ),
      shapeSeries(names, (_, [name, y]) => [caption(name, 0, y, MAP.left, "muted")]),
    ],
  };
}

const bookMap = (range) =>
  range.chart(
    "全书地图，同样的内容在下面的列表里",
    () => mapRows(range).length * MAP.row + MAP.chapters,
    (width) => mapOption(range, width),
    { click: ({ data }) => (location.hash = data.href) },
  );
