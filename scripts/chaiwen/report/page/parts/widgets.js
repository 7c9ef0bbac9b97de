// Small pieces that several views use.
"use strict";

const FIRST_ROWS = 60;

const card = (title, ...content) => h("section.card", title && h("h2", title), content);
const note = (...content) => h("p.note", content);
const heading = (title, ...about) => h("header.heading", h("h1", title), present(about).length > 0 && note(about));
const missing = (title, reason) => [heading(title), card(null, h("p.empty", reason))];
const notYet = (what) => `还没有${what}。完整拆解做到这一步之后，再生成一次报告就有了。`;
const count = (number) => number.toLocaleString("en");
const chapterLink = (chapter) => h("a", { href: link("chapter", chapter.number) }, chapterName(chapter));
const chip = (href, label) => h("a.chip", { href }, label);
/** An item of a `ul.entries`. */
const entry = (href, title, about, dot) => h("li", h("a", { href }, dot, h("span", title), about && h("small", about)));
const table = (columns, rows) =>
  tidyTable(
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          columns.map((name) => h("th", name)),
        ),
      ),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            row.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );

/** A table of two columns of fields loses its head, and one too wide to read becomes a record for each row. */
function tidyTable(element) {
  const columns = [...element.rows[0].cells].map((cell) => cell.textContent);
  const rows = [...element.rows].slice(1);
  const density = element.textContent.length / (rows.length + 1);
  if (columns.length === 2 && columns[1] === "内容") element.classList.add("fields");
  else if (columns.length > 4 && density > 90) element.classList.add("records");
  else if (columns.length > 2 && density > 40) element.classList.add("wordy");
  for (const row of rows) {
    for (const cell of row.cells) {
      cell.dataset.label = columns[cell.cellIndex];
      cell.classList.toggle("brief", cell.textContent.length <= (columns.length > 6 && cell.cellIndex > 1 ? 4 : 10));
    }
  }
  rows.slice(FIRST_ROWS).forEach((row) => row.classList.add("later"));
  const onclick = (event) => {
    element.classList.add("whole");
    event.target.remove();
  };
  const more =
    rows.length > FIRST_ROWS && h("button.more", { type: "button", onclick }, `显示全部 ${count(rows.length)} 行`);
  return h("div.scroller", element, more);
}

/** A list that shows its first items, and more on request. */
function paged(selector, items, render, step = 30) {
  const list = h(selector);
  const more = h("button.more", { type: "button", onclick: () => extend(3 * step) });
  function extend(size) {
    list.append(...items.slice(list.children.length, list.children.length + size).map((item) => render(item)));
    more.textContent = `再显示一些（还有 ${count(items.length - list.children.length)} 条）`;
    more.hidden = list.children.length === items.length;
  }
  extend(step);
  return [list, more];
}

const pointRow = (point, text = (words) => words) =>
  h("li", citation(point.at), h("span", point.title && h("b", text(point.title), "　"), text(point.event)));

const legend = (...entries) =>
  h(
    "p.legend",
    entries
      .filter(Boolean)
      .map(([sign, tint, label]) =>
        h("span", h("i", { style: `color:var(--${tint})`, "aria-hidden": "true" }, sign), label),
      ),
  );
