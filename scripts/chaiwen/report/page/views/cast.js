// The cast: who is on stage when, and each person's own page.
"use strict";

const MOST_ON_STAGE = 20;
const TIERS = { 主角: "series-1", 反派: "series-5", 核心配角: "series-2" };
const tierTint = (person) => (book.merged && TIERS[person.tier]) || "series-7";
const personLink = (person, text = person.name) => h("a", { href: link("person", person.name) }, text);
const aboutPerson = (person) =>
  present([
    book.merged && person.tier,
    person.aliases.length > 0 && `又称${person.aliases.join("、")}`,
    `出场 ${count(new Set(person.points.map(positionOf)).size)} 章`,
  ]).join(" · ");

/** The busiest people of the range, in the order in which they have their day. */
function onStage(range, people) {
  const middle = ({ points }) => points[points.length >> 1];
  return people
    .map((person) => ({ person, points: person.points.filter(range.has) }))
    .filter(({ points }) => points.length)
    .sort((a, b) => b.points.length - a.points.length)
    .slice(0, MOST_ON_STAGE)
    .sort((a, b) => (b.person.tier === "主角") - (a.person.tier === "主角") || byReadingOrder(middle(a), middle(b)));
}

function stageOption(range, people, width) {
  const rows = onStage(range, people);
  const size = Math.ceil(range.chapters.length / (width / 9));
  const cells = rows.flatMap(({ person, points }, row) => {
    const bins = new Map();
    for (const at of points) {
      const column = Math.floor((positionOf(at) - range.from) / size);
      bins.set(column, { at: bins.get(column)?.at ?? at, times: (bins.get(column)?.times ?? 0) + 1 });
    }
    return [...bins].map(([column, { at, times }]) => ({ value: [column, row, times], at, person }));
  });
  const most = cells.reduce((high, { value }) => Math.max(high, value[2]), 1);
  const tints = new Map(rows.map(({ person }) => [person, colour(tierTint(person))]));
  const about = ({
    data: {
      person,
      value: [column, , times],
    },
  }) => {
    const last = range.chapters[Math.min((column + 1) * size, range.chapters.length) - 1].number;
    return tip(
      person.name,
      `${chapterRange({ first: range.chapters[column * size].number, last })}，${times} 个情节点`,
    );
  };
  return {
    grid: { left: 74, right: 16, top: 0, bottom: 24, outerBoundsMode: "none" },
    xAxis: range.axis(width, {}, size),
    yAxis: {
      type: "category",
      inverse: true,
      triggerEvent: true,
      data: rows.map(({ person }) => person.name),
      axisLine: { show: false },
      axisLabel: { color: colour("ink"), interval: 0, width: 66, overflow: "truncate" },
    },
    tooltip: { formatter: about },
    visualMap: { show: false, min: 0, max: most, inRange: { opacity: [0.2, 1] } },
    series: [
      {
        type: "heatmap",
        progressive: 0,
        itemStyle: { borderColor: colour("card"), borderWidth: 2, borderRadius: 3 },
        data: cells.map((cell) => ({
          ...cell,
          person: { name: cell.person.name },
          itemStyle: { color: tints.get(cell.person) },
        })),
      },
    ],
  };
}

function stageChart(range, people) {
  const click = ({ data, value }) => (data ? openSource(data.at) : (location.hash = link("person", value)));
  const height = () => Math.max(1, onStage(range, people).length) * 22 + 24;
  return range.chart("各人在各章的出场", height, (width) => stageOption(range, people, width), { click });
}

function castView(_, query) {
  if (!book.people.length) return missing("人物", notYet("章节摘要，也就还不知道有哪些人物"));
  const range = chapterWindow(query);
  const key =
    book.merged && legend(...Object.entries({ ...TIERS, 其他: "series-7" }).map(([tier, tint]) => ["■", tint, tier]));
  const entry = (person) => h("li", personLink(person, [h("span", person.name), h("small", aboutPerson(person))]));
  return [
    heading(
      "人物",
      !book.merged && "别名还没有合并，同一个人可能有几行。",
      "颜色越浓，戏份越重。点色块看原文，点名字看档案。",
    ),
    card(null, h("div.titled", h("h2", "谁在场上"), key), stageChart(range, book.people), rangeControls(range)),
    relationsCard(query),
    card("所有人物", paged("ul.entries.people", book.people, entry, 24)),
  ];
}

function personView(name, query) {
  const person = book.people.find((one) => one.name === name);
  if (!person) return null;
  const [range, file] = [chapterWindow(query), person.file];
  const points = () => paged("ul.rows", person.points.filter(range.has), (at) => pointRow(pointAt(at)));
  return [
    heading(name, aboutPerson(person)),
    card(null, stageChart(range, [person]), rangeControls(range)),
    h("div.columns", documents.has(file) && article(file), card("参与的情节", range.live(points))),
  ];
}
