// The library's files: their index, any one of them, and the two that have a tab of their own.
"use strict";

function withOutline(body) {
  const headings = [...body.querySelectorAll("h2, h3")];
  const item = (target) =>
    h(
      "li",
      { class: target.localName },
      h("button", { type: "button", onclick: () => target.scrollIntoView() }, target.textContent),
    );
  if (headings.length < 4) return body;
  return h("div.outlined", body, h("ul.outline", { "aria-label": "本页目录" }, headings.map(item)));
}

function documentView(name, query) {
  if (!documents.has(name)) return null;
  const unit = book.units.find(({ file }) => file === name);
  const about = unit ? [`${unit.type} · `, h("a", { href: zoomLink(unit) }, chapterRange(unit))] : name;
  return h(
    "div.narrow",
    heading(unit?.title ?? documentTitle(name), about),
    unit && card(null, chapterList(unit.chapters.map(chapterAt))),
    withOutline(article(name, query.get("find"))),
  );
}

function libraryView() {
  if (!documents.size) return missing("资料", notYet("分析文件"));
  const order = new Map(book.units.map((unit, index) => [unit.file, index]));
  const folders = new Map(
    ["", "章节", "剧情", "设定/世界观", "设定/势力", "角色", "剧情单元"].map((name) => [name, []]),
  );
  for (const name of [...documents.keys()].sort((a, b) => (order.get(a) ?? -1) - (order.get(b) ?? -1))) {
    const folder = order.has(name) ? "剧情单元" : name.replace(/\/?[^/]*$/, "");
    folders.set(folder, [...(folders.get(folder) ?? []), name]);
  }
  const titles = new Map([
    ["", "全书"],
    ["章节", "开篇"],
  ]);
  const listed = (name) =>
    entry(link("doc", name), documentTitle(name), order.has(name) && chapterRange(book.units[order.get(name)]));
  return [
    heading("资料", "拆文库里的文件，照生成报告时的样子。各章的摘要在总览的地图里。"),
    [...folders].map(
      ([folder, names]) =>
        names.length > 0 &&
        h(
          "section.card.folder",
          h("h2", titles.get(folder) ?? folder.replaceAll("/", " · ")),
          h("div", paged("ul.entries", names, listed, 60)),
        ),
    ),
  ];
}

function modulesView(_, query) {
  if (!documents.has(MODULES)) return missing("情绪模块", notYet("情绪模块"));
  const body = article(MODULES, query.get("find"));
  const cards = [...body.children].find((part) => part.querySelector(".piece"));
  cards?.classList.replace("card", "deck");
  body.prepend(cards ?? "");
  return [heading("情绪模块", "可以搬进自己书里的情绪走法。"), body];
}

function styleOption(width) {
  const line = { type: "line", symbol: "circle", symbolSize: 5, color: colour("accent"), lineStyle: { width: 2 } };
  const bar = (opacity) => ({
    type: "bar",
    stack: "all",
    barMaxWidth: 40,
    itemStyle: { color: colour("cool"), opacity },
  });
  const kinds = {
    short: ["短句", bar(0.2)],
    medium: ["中句", bar(0.45)],
    long: ["长句", bar(0.85)],
    speech: ["对话", line],
  };
  const about = (row) =>
    tip(
      chapterName(chapterAt(row.number)),
      Object.entries(kinds).map(([key, [name]]) => `${name} ${row[key]}%`),
    );
  return {
    grid: { left: 44, right: 8, top: 36, bottom: 24 },
    legend: { top: 0, right: 0, itemWidth: width < 480 ? 14 : 22, selectedMode: false },
    xAxis: { type: "category", data: book.style.map((row) => row.number) },
    yAxis: { max: 100, interval: 25, axisLabel: { formatter: "{value}%" } },
    tooltip: { trigger: "axis", formatter: ([{ dataIndex }]) => about(book.style[dataIndex]) },
    series: Object.entries(kinds).map(([key, [name, look]]) => ({
      name,
      ...look,
      data: book.style.map((row) => row[key]),
    })),
  };
}

function styleView(_, query) {
  const sampled = book.style.length < book.chapters.length && `从全书均匀取了 ${book.style.length} 章。`;
  return h(
    "div.narrow",
    heading("文风"),
    card(
      "句长与对话",
      chart("各章短句、中句、长句和对话的占比", 260, styleOption, { click: ({ name }) => openSource(name) }),
      note(sampled, "短句不到 15 字，长句超过 30 字；对话是引号里的字数占比。"),
    ),
    documents.has(STYLE)
      ? withOutline(article(STYLE, query.get("find")))
      : card(null, h("p.empty", notYet("文风分析"))),
  );
}
