// ECharts in the page's colours, redrawn when the theme or the width changes.
"use strict";

const liveCharts = new Map();
/**
 * What ECharts 6.1 paints over several frames, it goes on painting after the chart is disposed of, and throws. Its
 * heatmap is painted that way whatever the option says, so no page uses one.
 */
const AT_ONCE = { animation: false, progressive: 0 };

function chartTheme() {
  const [ink, muted, line] = ["ink", "muted", "line"].map(colour);
  const axis = {
    axisLine: { lineStyle: { color: line } },
    axisTick: { show: false },
    axisLabel: { color: muted, hideOverlap: true },
    nameTextStyle: { color: muted },
    splitLine: { lineStyle: { color: line, type: "dotted" } },
  };
  return {
    color: SERIES_TINTS.map(colour),
    textStyle: { fontFamily: colour("sans"), color: ink },
    categoryAxis: axis,
    valueAxis: axis,
    legend: { textStyle: { color: muted } },
    tooltip: { backgroundColor: colour("card"), borderColor: line, textStyle: { color: ink }, confine: true },
  };
}

/** What a tooltip's formatter returns: an element, since ECharts would read a string as markup. */
const tip = (title, ...lines) =>
  h(
    "div.tip",
    h("b", title),
    present(lines).map((line) => h("div", line)),
  );

/**
 * An element that draws `option(width)` once it is in the page. `label` describes it to a screen reader, and `events`
 * maps ECharts' event names to handlers. Its `redraw()` asks for the option again.
 */
function chart(label, height, option, events = {}) {
  const element = h("div.chart", { role: "img", "aria-label": label, style: `height:${height}px` });
  let instance = null;
  element.redraw = () => {
    if (!element.clientWidth) return;
    if (!instance) {
      instance = echarts.init(element, chartTheme());
      for (const [name, handler] of Object.entries(events)) instance.on(name, (event) => handler(event, instance));
    } else {
      instance.dispatchAction({ type: "hideTip" }); // Or it is shown again for a place that the new option lacks.
      if (instance.getWidth() !== element.clientWidth || instance.getHeight() !== element.clientHeight)
        instance.resize();
    }
    instance.setOption({ ...AT_ONCE, ...option(element.clientWidth) }, { replaceMerge: ["series"] });
  };
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) {
      observer.disconnect();
      liveCharts.get(element)();
      liveCharts.delete(element);
    } else if (instance?.getWidth() !== element.clientWidth) element.redraw();
  });
  liveCharts.set(element, () => {
    instance?.dispose();
    instance = null;
  });
  observer.observe(element);
  return element;
}

addEventListener("themechange", () => {
  for (const [element, dispose] of liveCharts) {
    dispose();
    element.redraw();
  }
});
