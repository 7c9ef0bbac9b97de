// Choosing a range of chapters, by slider or by number, for the charts and lists that follow it.
"use strict";

const LAST = book.chapters.length - 1;

/** `from` and `to` are positions. `follow(draw)` calls `draw` now and after each change. */
function chapterWindow(query) {
  const followers = [];
  const range = {
    place(from, to) {
      [range.from, range.to] = [Math.min(from, to), Math.max(from, to)];
      range.chapters = book.chapters.slice(range.from, range.to + 1);
      range.isWhole = range.chapters.length === book.chapters.length;
    },
    move(from, to) {
      range.place(from, to);
      amend({ from: book.chapters[range.from].number, to: book.chapters[range.to].number });
      followers.forEach((draw) => draw());
    },
    has: (address) => range.from <= positionOf(address) && positionOf(address) <= range.to,
    meets: ({ first, last }) => positionOf(first) <= range.to && positionOf(last) >= range.from,
    follow(draw) {
      followers.push(draw);
      draw();
    },
    live(content) {
      const element = h("div");
      range.follow(() => fill(element, content()));
      return element;
    },
    chart(label, height, option, events) {
      const element = chart(label, height(), option, events);
      range.follow(() => {
        element.style.height = `${height()}px`;
        element.redraw();
      });
      return element;
    },
    /** The left edge of the chapter at a position, within a custom series' grid. */
    x: (grid, position) => grid.x + ((position - range.from) / range.chapters.length) * grid.width,
    /** The left edge and the width of as much of a stretch as is in view. */
    extent(grid, { first, last }) {
      const x = range.x(grid, Math.max(positionOf(first), range.from));
      return [x, range.x(grid, Math.min(positionOf(last), range.to) + 1) - x];
    },
    /** Labelled at round numbers. */
    axis(width, more = {}) {
      const step = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((n) => (n * width) / range.chapters.length > 50) ?? 1000;
      const axisLabel = { interval: (_, number) => number % step === 0 };
      return { type: "category", data: range.chapters.map((chapter) => chapter.number), axisLabel, ...more };
    },
  };
  range.place(positionOf(query.get("from")) ?? 0, positionOf(query.get("to")) ?? LAST);
  return range;
}

function rangeSlider(range) {
  const option = () => ({
    grid: { height: 0, top: 0 },
    xAxis: { type: "category", show: false, data: book.chapters.map((chapter) => chapter.number) },
    yAxis: { show: false },
    dataZoom: {
      type: "slider",
      left: 6,
      right: 10,
      top: 8,
      height: 20,
      realtime: false,
      showDataShadow: false,
      showDetail: false,
      startValue: range.from,
      endValue: range.to,
      moveHandleSize: 6,
      borderColor: colour("line"),
      fillerColor: `${colour("accent")}22`,
      handleStyle: { color: colour("card"), borderColor: colour("accent") },
      moveHandleStyle: { color: colour("accent"), opacity: 0.35 },
    },
  });
  const datazoom = (_, instance) => {
    const { startValue, endValue } = instance.getOption().dataZoom[0];
    range.move(startValue, endValue);
  };
  return range.chart("拖动两端，选一段章节", () => 34, option, { datazoom });
}

function rangeControls(range) {
  const typed = (input) => positionOf(input.value.normalize("NFKC"));
  /** The ends are typed one at a time. One that passes the other is kept, and the other gives way. */
  function onchange({ target }) {
    const [start, end] = [typed(from) ?? 0, typed(to) ?? LAST];
    if (start <= end) range.move(start, end);
    else range.move(...(target === from ? [start, LAST] : [0, end]));
  }
  const [from, to] = ["起始章", "结束章"].map((label) =>
    h("input", { inputmode: "numeric", "aria-label": label, onchange }),
  );
  const whole = h("button", { type: "button", onclick: () => range.move(0, LAST) }, "全书");
  range.follow(() => {
    [from.value, to.value] = [range.chapters[0].number, range.chapters.at(-1).number];
  });
  return h("div.range", h("span", "第 ", from, " 至 ", to, " 章 ", whole), rangeSlider(range));
}
