// Foreshadowing: an arc from where each thread is planted to where it is repaid.
"use strict";

const threadSpan = (thread) => placeOf(thread.repaid) - placeOf(thread.planted);

/** A point's place along the axis: within its chapter, so that threads of one chapter do not coincide. */
function placeOf(address) {
  const position = positionOf(address);
  return position + Math.min(1, (address.split(".")[1] - 0.5) / book.chapters[position].points);
}

/** A repaid thread is an arc. An open one only sets off, or many of them would hide the rest. */
function threadShape(range, grid, thread, { crowded, longest }) {
  const [start, base] = [range.x(grid, placeOf(thread.planted)), grid.y + grid.height - 6];
  const tint = colour(thread.repaid ? "accent" : "cool");
  const mark = (cx, fill, r = crowded ? 2 : 4) => ({
    type: "circle",
    shape: { cx, cy: base, r },
    style: { fill, stroke: tint },
  });
  const end = thread.repaid ? range.x(grid, placeOf(thread.repaid)) : start + (crowded ? 26 : 70);
  const top =
    base - (grid.height - 12) * (thread.repaid ? (4 / 3) * Math.min(1, threadSpan(thread) / longest) ** 0.6 : 0.45);
  const closing = thread.repaid ? { cpx2: end - (end - start) / 12, y2: base } : { cpx2: (start + end) / 2, y2: top };
  const shape = { x1: start, y1: base, cpx1: start + (end - start) / 12, cpy1: top, cpy2: top, x2: end, ...closing };
  const line = { lineWidth: thread.major ? 1.6 : 0.7, lineDash: thread.repaid ? null : [4, 4] };
  const style = { stroke: tint, fill: null, opacity: crowded ? 0.4 : 0.7, ...line };
  return [
    { type: "bezierCurve", shape, style, emphasis: { style: { lineWidth: 3, opacity: 1 } } },
    ...thread.recalled.map((at) => mark(range.x(grid, placeOf(at)), tint, 1)),
    mark(start, colour("card")),
    ...(thread.repaid ? [mark(end, tint)] : []),
  ];
}

function threadsOption(range, threads, width) {
  const longest = Math.min(
    range.chapters.length,
    Math.max(1, ...threads.filter(({ repaid }) => repaid).map(threadSpan)),
  );
  const look = { crowded: threads.length > 60, longest };
  const items = threads.map((thread) => ({ ...thread, at: thread.planted }));
  const shapes = (grid, thread) => threadShape(range, grid, thread, look);
  const about = ({ text, planted, repaid }) =>
    tip(text, `埋下：${addressLabel(planted)}`, repaid ? `回收：${addressLabel(repaid)}` : "还没有回收");
  return {
    grid: frame({ left: 12, top: 4, bottom: 24 }),
    xAxis: range.axis(width),
    yAxis: { show: false },
    tooltip: {},
    series: [{ ...shapeSeries(items, shapes, about, { focus: "self" }), clip: true }],
  };
}

function threadRow(thread) {
  const step = (name, addresses) =>
    addresses.length > 0 &&
    h(
      "span",
      name,
      addresses.map((at, index) => [index ? "、" : " ", citation(at)]),
    );
  const apart = positionOf(thread.repaid) - positionOf(thread.planted);
  const length = apart ? `隔 ${count(apart)} 章` : "同一章";
  return h(
    "li",
    h("p", thread.text),
    h(
      "p.steps",
      step("埋下", [thread.planted]),
      step("再提", thread.recalled),
      step("回收", present([thread.repaid])),
      h(thread.repaid ? "span" : "span.open", thread.repaid ? length : "未回收"),
    ),
  );
}

function threadsView(_, query) {
  const written = documentLink("伏笔.md", "读埋法和回收的分析 →") || documentLink(RHYTHM, "伏笔写在节奏分析里 →");
  if (!book.threads.length) return missing("伏笔", written || notYet("伏笔的整理"));
  const range = chapterWindow(query);
  const touched = (thread) => present([thread.planted, thread.recalled, thread.repaid]).some(range.has);
  const threads = () => book.threads.filter(touched).sort((a, b) => byReadingOrder(a.planted, b.planted));
  const open = book.threads.filter((thread) => !thread.repaid).length;
  const click = ({ data }) => openSource(data.at);
  return [
    heading(
      "伏笔",
      `共 ${count(book.threads.length)} 条，其中 ${count(open)} 条没有找到回收。弧越高，隔得越久；粗的是主线伏笔。`,
    ),
    card(
      null,
      legend(["○", "accent", "埋下"], ["·", "accent", "再提"], ["●", "accent", "回收"], ["┄", "cool", "未回收"]),
      range.chart(
        "伏笔从埋下到回收的弧线，同样的内容在下面的列表里",
        () => (innerWidth < 720 ? 220 : 320),
        (width) => threadsOption(range, threads(), width),
        { click },
      ),
      rangeControls(range),
      h("p", written),
    ),
    card(
      "这一段的伏笔",
      range.live(() => (threads().length ? paged("ul.threads", threads(), threadRow) : h("p.empty", "没有。"))),
    ),
  ];
}
