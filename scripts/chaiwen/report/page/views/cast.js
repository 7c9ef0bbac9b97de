// The cast: who is on stage when, and each person's own page.
"use strict";

const STAGE = { people: 20, row: 22, axis: 24, narrowest: 9 };
const TIERS = { 主角: "series-1", 反派: "series-5", 核心配角: "series-2" };
const tierTint = (person) => (book.merged && TIERS[person.tier]) || "series-7";
const aboutPerson = (person) =>
  present([
    book.merged && person.tier,
    `出场 ${count(new Set(person.points.map(positionOf)).size)} 章`,
    person.aliases.length > 0 && `又称${person.aliases.join("、")}`,
  ]).join(" · ");

/** The busiest people of the range, in the order in which they have their day. */
function onStage(range, people) {
  const middle = ({ points }) => points[points.length >> 1];
  return people
    .map((person) => ({ person, points: person.points.filter(range.has) }))
    .filter(({ points }) => points.length)
    .sort((a, b) => b.points.length - a.points.length)
    .slice(0, STAGE.people)
    .sort((a, b) => (b.person.tier === "主角") - (a.person.tier === "主角") || byReadingOrder(middle(a), middle(b)));
}

/** A person's points in runs of `size` chapters. `at` is the first point of each run. */
function stageCells(range, points, size) {
  const cells = new Map();
  for (const at of points) {
    const start = Math.floor((positionOf(at) - range.from) / size) * size;
    if (!cells.has(start)) {
      const run = range.chapters.slice(start, start + size);
      cells.set(start, { at, first: run[0].number, last: run.at(-1).number, times: 0 });
    }
    cells.get(start).times += 1;
  }
  return [...cells.values()];
}

function stageOption(range, people, width) {
  const rows = onStage(range, people);
  const size = Math.ceil((range.chapters.length * STAGE.narrowest) / width);
  const cells = rows.flatMap(({ person, points }, row) =>
    stageCells(range, points, size).map((cell) => ({ ...cell, person, row })),
  );
  const most = cells.reduce((high, { times }) => Math.max(high, times), 1);
  const shapes = (grid, cell) => {
    const [[x, whole], opacity] = [range.extent(grid, cell), 0.2 + (0.8 * cell.times) / most];
    return [box(x, cell.row * STAGE.row, Math.max(1, whole - 1.5), STAGE.row - 2, tierTint(cell.person), opacity, 2)];
  };
  const about = (cell) => tip(cell.person.name, `${chapterRange(cell)}，${cell.times} 个情节点`);
  return {
    grid: frame({ left: 74, bottom: STAGE.axis }),
    xAxis: range.axis(width),
    yAxis: {
      type: "category",
      inverse: true,
      triggerEvent: true,
      data: rows.map(({ person }) => person.name),
      axisLine: { show: false },
      axisLabel: { color: colour("ink"), interval: 0, width: 66, overflow: "truncate" },
    },
    tooltip: {},
    series: [shapeSeries(cells, shapes, about)],
  };
}

function stageChart(range, people) {
  const click = ({ data, value }) => (data ? openSource(data.at) : (location.hash = link("person", value)));
  const height = () => Math.max(1, onStage(range, people).length) * STAGE.row + STAGE.axis;
  return range.chart("各人在各章的出场", height, (width) => stageOption(range, people, width), { click });
}

function castView(_, query) {
  if (!book.people.length) return missing("人物", notYet("章节摘要，也就还不知道有哪些人物"));
  const range = chapterWindow(query);
  const key =
    book.merged && legend(...Object.entries({ ...TIERS, 其他: "series-7" }).map(([tier, tint]) => ["■", tint, tier]));
  const listed = (person) => entry(link("person", person.name), person.name, aboutPerson(person));
  return [
    heading(
      "人物",
      !book.merged && "别名还没有合并，同一个人可能有几行。",
      "颜色越浓，戏份越重。点色块看原文，点名字看档案。",
    ),
    card(null, h("div.titled", h("h2", "谁在场上"), key), stageChart(range, book.people), rangeControls(range)),
    relationsCard(query),
    card("所有人物", paged("ul.entries.people", book.people, listed, 24)),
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
