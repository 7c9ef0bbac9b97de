// The draft beside the books: what is too close, the pace as overlaid charts, and the style.
"use strict";

const data = stored("comparison");
const owner = (index) => (index ? `《${data.pace[index].title}》` : "草稿");
const inWan = (chars) => (chars < 10000 ? `${chars} 字` : `${+(chars / 10000).toFixed(1)} 万字`);

function table([head, ...rows]) {
  const row = (cells) => h("tr", h("th", { scope: "row" }, cells[0]), cells.slice(1).map((cell) => h("td", cell)));
  return h("div.wide", h("table", h("thead", h("tr", head.map((cell) => h("th", cell)))), h("tbody", rows.map(row))));
}

/** `runs` are [start, length], counted in code points. */
function marked(text, runs) {
  const letters = [...text];
  const parts = [];
  let at = 0;
  for (const [start, length] of runs) {
    parts.push(letters.slice(at, start).join(""), h("mark", letters.slice(start, (at = start + length)).join("")));
  }
  return [parts, letters.slice(at).join("")];
}

function pair(title, book, excerpts, runs = [[], []]) {
  const side = (excerpt, index) =>
    excerpt &&
    h("div", h("div.note", index ? `《${book}》` : "草稿 ", excerpt.address), h("p", marked(excerpt.text, runs[index])));
  return h("div.entry", h("h3", title), h("div.pair", excerpts.map(side)));
}

function tooClose() {
  const [passages, names] = [data.similar_passages, data.borrowed_names];
  const any = passages.length + names.length > 0;
  const runs = (index) => [0, 1].map((side) => data.same[index].map((run) => [run[side], run[2]]));
  return h(
    any ? "section.card.warning" : "section.card",
    h("h2", any ? `太像了：雷同 ${passages.length} 处，借用的名字 ${names.length} 个` : "没有发现雷同的段落或借用的名字"),
    h("p.note", "只比字句和名字。情节是否相似，要自己判断。"),
    passages.map((one, index) =>
      pair(`${one.shared} 字相同，相似度 ${Math.round(100 * one.similarity)}%`, one.book, [one.draft, one.source], runs(index)),
    ),
    names.map((one) => pair(`${one.name}（${one.kind}），草稿里用了 ${one.count} 次`, one.book, [one.draft, one.source])),
  );
}

function overlay(label, height, yAxis, series) {
  const formatter = ({ seriesName, data: { beat } }) =>
    beat && tip(`${seriesName} ${beat.place.address}`, `${beat.label} · 第 ${beat.at + 1} 字`, beat.event);
  return [
    h("h3", label),
    chart(label, height, () => ({
      grid: { left: 8, right: 32, top: 36, bottom: 8, containLabel: true },
      legend: { top: 0, type: "scroll" },
      tooltip: { formatter },
      xAxis: { type: "value", max: data.pace[0].chars, axisLabel: { formatter: inWan, showMaxLabel: false } },
      yAxis,
      series: data.pace.map((pace, index) => ({ name: owner(index), ...series(pace, index) })),
    })),
  ];
}

/** A staircase that rises at each beat, so that a long tread is a long wait. */
function staircase(label, kind, size) {
  return overlay(label, 260, { type: "value", minInterval: 1 }, (pace, index) => ({
    type: "line",
    step: "end",
    symbol: "circle",
    lineStyle: { width: index ? 1.5 : 3 },
    data: [
      { value: [0, 0], symbol: "none" },
      ...pace[kind].map((beat, count) => ({ value: [beat.at, count + 1], beat, symbolSize: size(beat) })),
      { value: [pace.chars, pace[kind].length], symbol: "none" },
    ],
  }));
}

function pace() {
  const types = [...new Set(data.pace.flatMap((one) => one.hooks.map((beat) => beat.label)))];
  return h(
    "section.card",
    h("h2", "节奏"),
    table(data.pace_table),
    h("p.note", "横轴是从开头算起的字数。钩子和爽点是模型的判断，指向图上的点可以看到是哪一处。"),
    staircase("爽点累计（点越大，爽点越大）", "payoffs", (beat) => ({ 小: 8, 中: 12, 大: 17 })[beat.label]),
    staircase("登场人物累计", "newcomers", () => 6),
    overlay("章尾钩子", 90 + 30 * types.length, { type: "category", data: types }, (one, index) => ({
      type: "scatter",
      symbol: index ? "diamond" : "circle",
      data: one.hooks.map((beat) => ({ value: [beat.at, beat.label], beat })),
    })),
  );
}

function style() {
  const entries = data.differences.map((one, index) => {
    const [ours, theirs] = data.figures[index];
    return pair(`${one.measure}：草稿 ${ours}，《${one.book}》${theirs}`, one.book, [one.draft_example, one.source_example]);
  });
  return h(
    "section.card",
    h("h2", "文风"),
    table(data.style_table),
    h("p.note", entries.length ? "最大的差别如下，两边各举一段有代表性的。不一样不等于不好。" : "看不出明显的差别。"),
    entries,
  );
}

fill(
  document.getElementById("comparison"),
  h("header", h("h1", `${data.draft.title} · 草稿对比`), h("button", { onclick: toggleTheme }, "明暗")),
  data.notes.map((note) => h("p.note", note)),
  tooClose(),
  data.pace.length > 0 && pace(),
  style(),
);
