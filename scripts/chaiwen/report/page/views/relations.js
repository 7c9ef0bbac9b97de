// The relation graph as it stands at a chapter.
"use strict";

const GRAPH = { people: 16, memory: 60 };

function allTies() {
  const people = new Map(book.people.map((person) => [person.name, person]));
  return book.relations
    .map((tie) => ({ ...tie, from: people.get(tie.from), to: people.get(tie.to) }))
    .sort((a, b) => byReadingOrder(a.at, b.at));
}

/** The centre, then a ring. A small cast keeps its places; of a large one, those most seen lately are drawn. */
function circleAt(ties, position) {
  const involved = (some) => new Set(some.flatMap((tie) => [tie.from, tie.to]));
  let people = [...involved(ties)];
  if (people.length > GRAPH.people) {
    const weight = (at) => (positionOf(at) <= position ? 0.5 ** ((position - positionOf(at)) / GRAPH.memory) : 0);
    people = [...involved(tiesAt(ties, position))]
      .map((person) => [person, sum(person.points, weight)])
      .sort((a, b) => b[1] - a[1])
      .slice(0, GRAPH.people)
      .map(([person]) => person);
  }
  const [centre, ...ring] = people.sort((a, b) => b.points.length - a.points.length);
  return present([centre, ring.sort((a, b) => byReadingOrder(a.points[0], b.points[0]))]);
}

/** The latest tie in each direction, newest first. */
function tiesAt(ties, position) {
  const begun = ties.filter((tie) => positionOf(tie.at) <= position);
  const latest = new Map(begun.map((tie) => [`${tie.from.name}\n${tie.to.name}`, tie]));
  return begun.filter((tie) => latest.get(`${tie.from.name}\n${tie.to.name}`) === tie).reverse();
}

function graphOption(people, ties, position, width) {
  const narrow = width < 480;
  const recent = narrow ? 3 : 6;
  const node = (person, index) => {
    const angle = (2 * Math.PI * (index - 1)) / (people.length - 1);
    const met = person.points.filter((at) => positionOf(at) <= position).length;
    const radius = index ? 1 : 0;
    const [x, y] = [radius * Math.sin(angle), -radius * Math.cos(angle)];
    const side = Math.abs(x) > 0.5 && !narrow ? (x > 0 ? "right" : "left") : y < 0 ? "top" : "bottom";
    return {
      id: String(index),
      name: person.name,
      value: [x, y],
      symbolSize: 9 + (narrow ? 22 : 34) * Math.sqrt(met / people[0].points.length),
      itemStyle: { color: colour(tierTint(person)), opacity: met ? 1 : 0.15 },
      label: { position: side, opacity: met ? 1 : 0.25 },
    };
  };
  const edge = (tie, index) => ({
    source: String(people.indexOf(tie.from)),
    target: String(people.indexOf(tie.to)),
    at: tie.at,
    words: [`${tie.from.name} → ${tie.to.name}`, tie.type],
    label: { show: index < recent },
    lineStyle: {
      type: tie.inferred ? "dashed" : "solid",
      curveness: [tie.from, tie.to].includes(people[0]) ? 0.12 : 0.3,
      ...(index < recent && { color: colour("accent"), opacity: 0.9 }),
    },
  });
  const [axis, halo] = [
    { show: false, min: -1, max: 1 },
    { textBorderColor: colour("card"), textBorderWidth: 3 },
  ];
  return {
    grid: { left: narrow ? 26 : 84, right: narrow ? 26 : 84, top: 40, bottom: 40 },
    xAxis: axis,
    yAxis: { ...axis, inverse: true },
    tooltip: { formatter: ({ data }) => tip(...(data.words ?? [data.name])) },
    series: [
      {
        type: "graph",
        coordinateSystem: "cartesian2d",
        data: people.map(node),
        links: ties.filter((tie) => people.includes(tie.from) && people.includes(tie.to)).map(edge),
        label: { show: true, color: colour("ink"), fontSize: narrow ? 11 : 13, formatter: ({ name }) => name, ...halo },
        edgeLabel: { color: colour("accent"), fontSize: 11, formatter: ({ data }) => data.words[1], ...halo },
        edgeSymbol: ["none", "arrow"],
        edgeSymbolSize: 7,
        lineStyle: { color: colour("muted"), opacity: 0.45, width: 1.2 },
        emphasis: { focus: "adjacency", edgeLabel: { show: true } },
      },
    ],
  };
}

function relationsCard(query) {
  const ties = allTies();
  const whole = documentLink(RELATIONS, "读完整的关系表 →");
  if (!ties.length) return card("人物关系", h("p.empty", whole || notYet("人物关系")));
  let position = positionOf(query.get("upto")) ?? LAST;
  const click = ({ data }) => (data.at ? openSource(data.at) : (location.hash = link("person", data.name)));
  const option = (width) => graphOption(circleAt(ties, position), tiesAt(ties, position), position, width);
  const graph = chart("人物关系图，同样的内容在旁边的列表里", innerWidth < 720 ? 400 : 540, option, { click });
  const [list, label] = [h("div.ties"), h("output")];
  const row = (tie) =>
    h(
      "li",
      h("b", `${tie.from.name} → ${tie.to.name}`),
      h("span.tag", tie.type, tie.inferred && "（推断）"),
      citation(tie.at),
      h("p", withCitations(tie.text)),
    );
  const draw = () => {
    const now = tiesAt(ties, position);
    label.textContent = `读到${chapterName(book.chapters[position])}`;
    fill(list, now.length ? paged("ul", now, row, 60) : h("p.empty", "到这一章，还没有记下的关系。"));
    graph.redraw();
  };
  const oninput = (event) => {
    position = +event.target.value;
    draw();
  };
  const onchange = () => amend({ upto: book.chapters[position].number });
  draw();
  return card(
    null,
    h("div.titled", h("h2", "人物关系"), legend(["—", "accent", "最近变化的"], ["┄", "muted", "推断的"])),
    h("label.slider", label, h("input", { type: "range", min: 0, max: LAST, value: position, oninput, onchange })),
    h("div.relations", graph, list),
    h(
      "p",
      whole,
      new Set(ties.flatMap(({ from, to }) => [from, to])).size > GRAPH.people &&
        h("span.note", `　图上只画读到这一章时最活跃的 ${GRAPH.people} 人，列表里是全部。`),
    ),
  );
}
