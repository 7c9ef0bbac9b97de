// The first screen: what the book is, the main findings, and the map.
"use strict";

const MOST_LISTED = 60;

function figures() {
  const chars = sum(book.chapters, (chapter) => chapter.chars);
  const rows = [
    chars < 10000 ? [count(chars), "字"] : [(chars / 10000).toFixed(1), "万字"],
    [count(book.chapters.length), "章"],
    [book.units.length, "个剧情单元"],
    [sum(summarised, (chapter) => chapter.points), "个情节点"],
    [book.payoffs.length, "次爽点"],
    [book.threads.length, "条伏笔"],
  ];
  return h(
    "p.figures",
    rows.map(([value, unit]) => value !== 0 && h("span", h("b", count(value)), unit)),
  );
}

function lede() {
  const framework = /^- 故事框架：(.*)/m.exec(documents.get(REPORT) ?? "");
  const blocks = framework ? rendered(framework[1], REPORT) : section(SYNOPSIS, "概要|梗概|简介");
  return h(
    "div.lede",
    blocks?.find((block) => block.matches("p")),
  );
}

function progress() {
  const left = book.chapters.filter((chapter) => chapter.chars && !chapter.points).length;
  const done = summarised.length
    ? `这本书还没拆完，已有 ${count(summarised.length)} 章的摘要。`
    : "这本书还没有逐章拆解。";
  const words = present([
    documents.has(REPORT) ? left > 0 && `有 ${count(left)} 章没有摘要。` : done,
    documents.has(RHYTHM) &&
      !book.plotted &&
      "剧情分析是别的工具写的，或者还没跟上最近的改动，所以爽点和伏笔没有画成图。",
  ]).join("");
  const failed = book.failures.length ? `有 ${count(book.failures.length)} 项没做成。` : "";
  return (words || failed) && h("p.notice", words, failed, h("a", { href: link("checks") }, "看进度"));
}

/** The volumes or arcs that divide a long range, or else even runs of chapters. */
function partsOf(range) {
  const smaller = (part) => lengthOf(part) < range.chapters.length;
  const levels = [book.volumes, book.arcs].map((level) => level.filter(range.meets));
  const size = range.chapters.length > 300 ? 100 : 30;
  const runs = Array.from({ length: Math.ceil(range.chapters.length / size) }, (_, index) => {
    const run = range.chapters.slice(index * size, (index + 1) * size);
    return {
      title: present([run[0].title, run.at(-1).title]).join(" …… "),
      first: run[0].number,
      last: run.at(-1).number,
    };
  });
  return levels.find((level) => level.length > 1 && level.every(smaller)) ?? runs;
}

/** The map's next level down, as links: units where they are few, then the chapters or the parts that hold them. */
function contents(range) {
  const partEntry = (part) => entry(zoomLink(part), part.title, chapterRange(part));
  const unitEntry = (unit) => {
    const dot = h("i", { style: `background:var(--${unitTint(unit)})` });
    return entry(link("doc", unit.file), unit.title, `${unit.type} · ${chapterRange(unit)}`, dot);
  };
  const arc = book.arcs.find(({ first, last }) => positionOf(first) === range.from && positionOf(last) === range.to);
  const [units, short] = [book.units.filter(range.meets), range.chapters.length <= MOST_LISTED];
  return [
    arc && h("p.about", h("b", arc.title), "　", withCitations(arc.text)),
    (short || units.length <= MOST_LISTED / 2) && h("ul.entries", units.map(unitEntry)),
    short ? chapterList(range.chapters) : h("ul.entries", partsOf(range).map(partEntry)),
  ];
}

const chapterList = (chapters) =>
  h(
    "ul.chapters",
    chapters.map((chapter) =>
      h(
        "li",
        h(
          "a",
          { href: link("chapter", chapter.number), title: chapterName(chapter) },
          h("small", chapter.number),
          chapter.title || `第${chapter.number}章`,
        ),
      ),
    ),
  );

function overviewView(_, query) {
  const range = chapterWindow(query);
  const [findings, verdict] = [section(REPORT, "核心发现"), section(PREVIEW, "开篇判断")];
  const readings = [PREVIEW, ...[...documents.keys()].filter((name) => name.endsWith("_深度拆解.md"))];
  const side = findings
    ? card("核心发现", findings, h("p", documentLink(REPORT, "读完整报告 →")))
    : verdict &&
      card(
        "开篇判断",
        verdict,
        section(PREVIEW, "早期可借鉴点"),
        h(
          "p",
          readings.map((name) => [documentLink(name), "　"]),
        ),
      );
  for (const title of side?.querySelectorAll("ol > li > strong:first-child") ?? []) {
    if (title.previousSibling || !title.nextSibling?.data?.startsWith("：")) continue;
    title.nextSibling.deleteData(0, 1);
    title.classList.add("title");
  }
  const key = summarised.length
    ? legend(["■", "warm", "情绪上扬"], ["■", "cool", "情绪下压"], book.units.length && ["▁", "ink", "剧情在推进的章"])
    : legend(["■", "muted", "每章字数"]);
  return h(
    side ? "div.overview.with-findings" : "div.overview",
    h(
      "header.hero",
      h("p.kicker", present([book.genre || "拆文报告", book.shared && "分享版，不含原文"]).join(" · ")),
      h("h1", book.title),
      lede(),
      figures(),
      progress(),
    ),
    side && h("aside.findings.prose", side),
    h(
      "section.card.map",
      h("div.titled", h("h2", "全书地图"), key),
      bookMap(range),
      (book.chapters.length > 30 || !range.isWhole) && rangeControls(range),
      range.live(() => contents(range)),
    ),
  );
}
