// The pacing chart: mood, events and length over the chapters, under a row for each kind of mark.
"use strict";

const PAYOFF_SIZES = { 小: 7, 中: 11, 大: 16 };
const BEATS = [
  { name: "爽点", items: book.payoffs, symbol: "circle", tint: "series-1" },
  { name: "升级", items: book.upgrades, symbol: "triangle", tint: "series-3" },
  { name: "触动", items: book.triggers, symbol: "diamond", tint: "series-5" },
  { name: "钩子", items: book.hooks, symbol: "roundRect" },
].filter((kind) => kind.items.length);
const hookTint = (type) => seriesTint(book.hookTypes.indexOf(type));
const PACE = { beat: 26, panel: 104, gap: 42, left: 48, dry: 8 };

/** Over many chapters, each value becomes the mean of its neighbours. */
function smoothed(range, value, reach) {
  return range.chapters.map((chapter, index) => {
    const near = book.chapters.slice(Math.max(0, range.from + index - reach), range.from + index + reach + 1);
    const known = near.filter((other) => value(other) !== undefined);
    return value(chapter) === undefined ? null : sum(known, value) / known.length;
  });
}

/** Where marks would run together, they become thin strokes. */
function beatSeries(range, width) {
  return BEATS.map(({ name, items, symbol, tint }) => {
    const shown = items.filter((item) => range.has(item.at));
    const room = width / shown.length;
    const mark = (item) => {
      const size = PAYOFF_SIZES[item.size] ?? 9;
      const thickness = item.size === "大" ? Math.max(2, room * 0.6) : Math.max(0.7, room * 0.45);
      return {
        value: [positionOf(item.at) - range.from, name],
        at: item.at,
        symbolSize: room < 14 ? [thickness, size * 1.2] : size,
        itemStyle: { color: colour(tint ?? hookTint(item.text)), opacity: 0.85 },
      };
    };
    return { type: "scatter", symbol: room < 14 ? "rect" : symbol, data: shown.map(mark) };
  });
}

function paceTip(chapter) {
  const beats = BEATS.flatMap(({ name, items }) =>
    items
      .filter((item) => parseInt(item.at) === chapter.number)
      .map((item) => `${item.size ?? ""}${name}｜${item.text}`),
  );
  const facts = [`${count(chapter.chars)} 字`, chapter.points && `${chapter.points} 个情节点，情绪 ${chapter.mood}`];
  return tip(
    chapterName(chapter),
    present(facts).join("，"),
    beats.map((line) => line.replace(/（第.*?）/g, "")),
  );
}

function pacePanels(range) {
  const reach = Math.floor(range.chapters.length / 120);
  const area = (data, tint) => ({
    ...(reach
      ? { type: "line", symbol: "none", lineStyle: { width: 1.2 }, areaStyle: { opacity: 0.45 } }
      : { type: "bar", barMaxWidth: 26, barCategoryGap: "25%", barGap: "-100%" }),
    data,
    color: colour(tint),
    emphasis: { disabled: true },
  });
  const [mood, driving, points, chars] = ["mood", "driving", "points", "chars"].map((name) =>
    smoothed(range, (chapter) => chapter[name], reach),
  );
  const side = (limit) => mood.map((value) => value && limit(0, value));
  const mean = reach ? `（前后 ${2 * reach + 1} 章的平均）` : "";
  return present([
    summarised.length > 0 && [
      { name: `情绪：上扬与下压${mean}`, series: [area(side(Math.max), "warm"), area(side(Math.min), "cool")] },
      { name: "事件：情节点数，绿色是冲突、转折和解决", series: [area(points, "faint"), area(driving, "series-3")] },
    ],
    { name: `篇幅：字数${summarised.length ? "" : mean}`, series: [area(chars, "faint")] },
  ]);
}

/** The longest dry stretches in view. On a long book, all of them would stripe the whole chart. */
function driest(range) {
  const longest = book.dry
    .filter(range.meets)
    .sort((a, b) => lengthOf(b) - lengthOf(a))
    .slice(0, PACE.dry);
  return book.dry.filter((stretch) => longest.includes(stretch));
}

/** Bands through all the panels. ECharts' own marked areas would snap to the labelled chapters. */
function drySeries(range, height) {
  const band = (grid, stretch) => {
    const [x, width] = range.extent(grid, stretch);
    return [box(x, 0, width, height, "series-4", 0.15)];
  };
  return { ...shapeSeries(driest(range), band), z: 0 };
}

const paceHeight = (panels) => BEATS.length * PACE.beat + panels * (PACE.panel + PACE.gap);

function paceOption(range, width) {
  const panels = pacePanels(range);
  const grid = (top, height) => frame({ left: PACE.left, top, height });
  return {
    grid: [grid(0, paceHeight(0)), ...panels.map((_, n) => grid(paceHeight(n) + PACE.gap, PACE.panel))],
    xAxis: [0, ...panels].map((_, gridIndex) => range.axis(width, { gridIndex, show: gridIndex === panels.length })),
    yAxis: [
      { type: "category", inverse: true, data: BEATS.map((kind) => kind.name), axisLine: { show: false } },
      ...panels.map(({ name }, n) => ({
        gridIndex: n + 1,
        name,
        nameGap: 10,
        splitNumber: 2,
        nameTextStyle: { align: "left" },
      })),
    ],
    axisPointer: { link: [{ xAxisIndex: "all" }] },
    tooltip: { trigger: "axis", formatter: ([{ axisValue }]) => paceTip(chapterAt(axisValue)) },
    series: [
      ...beatSeries(range, width),
      drySeries(range, paceHeight(panels.length)),
      ...panels.flatMap(({ series }, n) => series.map((one) => ({ ...one, xAxisIndex: n + 1, yAxisIndex: n + 1 }))),
    ],
  };
}
