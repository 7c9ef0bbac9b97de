// Search over people, plot points, the library's files and the novel itself.
"use strict";

const plain = (line) =>
  line
    .replace(/\\(.)|^[#>\s-]+|[*`]/g, "$1")
    .replaceAll("|", "　")
    .trim();

function searchView(_, query) {
  const words = (query.get("q") ?? "").trim();
  if (!words) return missing("搜索", "在上面的搜索框里输入人名或词语，按回车。几个词之间用空格隔开。");
  const { test, marked } = matcher(words);
  const people = book.people.filter((person) => test([person.name, ...person.aliases].join(" ")));
  const chapters = book.chapters.filter((chapter) => test(chapterName(chapter)));
  const points = book.chapters.flatMap(({ number }) => pointsOf(number).filter((p) => test(`${p.title} ${p.event}`)));
  const passages = book.chapters.flatMap(({ number }) =>
    paragraphsOf(number).flatMap((text, index) => (test(text) ? { at: `${number}¶${index + 1}`, text } : [])),
  );
  const files = [...documents].flatMap(([name, text]) => {
    const line = test(text) && text.split("\n").find(test);
    return line ? { name, line } : [];
  });
  const groups = [
    [
      "人物",
      people,
      (person) =>
        h(
          "li",
          h("a", { href: link("person", person.name) }, marked(person.name)),
          h("span", marked(aboutPerson(person))),
        ),
    ],
    [
      "章节",
      chapters,
      (chapter) =>
        h(
          "li",
          h("a", { href: link("chapter", chapter.number) }, `第${chapter.number}章`),
          h("span", marked(chapter.title)),
        ),
    ],
    ["情节点", points, (point) => pointRow(point, marked)],
    ["原文", passages, ({ at, text }) => h("li", citation(at), h("span", marked(text)))],
    [
      "资料",
      files,
      ({ name, line }) =>
        h(
          "li",
          h("a", { href: link("doc", name, { find: words }) }, documentTitle(name)),
          h("span", marked(plain(line))),
        ),
    ],
  ].filter(([, found]) => found.length);
  return h(
    "div.narrow",
    heading(
      `搜索：${words}`,
      groups.map(([name, found]) => `${name} ${count(found.length)}`).join(" · "),
      book.shared && "（分享版不含原文）",
    ),
    groups.map(([name, found, row]) => card(name, paged("ul.rows", found, row, 8))),
    !groups.length && card(null, h("p.empty", "没有找到。可以换个短一点的词再试。")),
  );
}
