// Pacing: the chart, its key, and the marks of the chosen range as a list.
"use strict";

function beatList(range) {
  const beats = BEATS.filter(({ name }) => name !== "钩子")
    .flatMap(({ name, items, tint }) =>
      items.filter(({ at }) => range.has(at)).map((item) => ({ ...item, name, tint })),
    )
    .sort((a, b) => byReadingOrder(a.at, b.at));
  const row = ({ at, size = "", name, tint, text }) =>
    h(
      "li",
      citation(at),
      h(
        "span",
        h("span.tag", { style: `color:var(--${tint})` }, size + name),
        withCitations(text.replace(`（${addressLabel(at)}）`, "")),
      ),
    );
  return beats.length ? paged("ul.rows", beats, row) : h("p.empty", "这一段没有标出爽点、升级或触动点。");
}

function paceKey(range) {
  const hooks = book.hookTypes.map((type) => [
    type,
    book.hooks.filter(({ at, text }) => text === type && range.has(at)).length,
  ]);
  const dry = book.dry.filter(range.meets).length;
  return [
    legend(
      ...hooks.map(
        ([type, times]) => times && ["■", hookTint(type), `${type}钩子 ${times} 章`.replace("平收钩子", "平收")],
      ),
    ),
    dry > 0 &&
      note(
        h("i.swatch"),
        dry > PACE.dry ? `久无爽点的有 ${dry} 段，最长的是：` : "久无爽点：",
        driest(range).map((stretch) => chip(zoomLink(stretch, "pace"), chapterRange(stretch))),
      ),
  ];
}

function paceView(_, query) {
  const range = chapterWindow(query);
  const height = () => paceHeight(summarised.length ? 3 : 1) + 26;
  const click = ({ data, dataIndex, seriesType }) =>
    seriesType !== "line" && openSource(data?.at ?? String(range.chapters[dataIndex].number));
  const scores = Object.entries(book.moods)
    .map(([tone, score]) => `${tone} ${score > 0 ? "+" : ""}${score}`)
    .join("，");
  const overview = section(RHYTHM, "总览")?.filter((block) => !block.matches(".scroller"));
  return [
    heading("节奏", "点图上的记号看原文，拖动滑块放大一段。"),
    card(
      null,
      range.chart("各章的情绪、事件和篇幅", height, (width) => paceOption(range, width), { click }),
      rangeControls(range),
      range.live(() => paceKey(range)),
      note(summarised.length ? `情绪是一章里各情节点基调的平均分：${scores}。` : notYet("章节摘要")),
    ),
    h(
      "div.columns",
      BEATS.length > 0 &&
        card(
          "这一段的起伏",
          range.live(() => beatList(range)),
        ),
      documents.has(RHYTHM) &&
        h(
          "div.prose",
          card(
            "全书节奏",
            overview,
            h("p", documentLink(RHYTHM, "读完整的节奏分析 →"), "　", documentLink("新鲜感.md", "新鲜感 →")),
          ),
        ),
    ),
  ];
}
