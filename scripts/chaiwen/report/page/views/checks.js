// How far the work has come, what failed, and what has been held against the source.
"use strict";

function progressCard() {
  const has = (prefix) => [...documents.keys()].some((name) => name.startsWith(prefix));
  const parts = [
    ["概要", has(SYNOPSIS)],
    ["黄金三章", has(PREVIEW)],
    [`章节摘要 ${count(summarised.length)}/${count(book.wanted)}`, summarised.length === book.wanted],
    ["故事线", has(STORYLINES)],
    ["节奏", has(RHYTHM)],
    ["情绪模块", has(MODULES)],
    ["设定", has("设定/")],
    ["人物", has(RELATIONS)],
    ["报告", has(REPORT)],
    ["文风", has(STYLE)],
  ];
  return card(
    "已有的内容",
    h(
      "p",
      parts.map(([name, done]) => h(done ? "span.chip.done" : "span.chip", done ? `✓ ${name}` : `${name}（未完成）`)),
    ),
  );
}

function failuresCard() {
  const row = ({ label, kind, reason, retries }) =>
    h("li", h("b", withCitations(label)), h("span", `${kind}：${reason}（${retries}）`));
  return card(
    "没做成的",
    book.failures.length ? paged("ul.rows", book.failures, row) : h("p", "没有失败或跳过的任务。"),
  );
}

function fileLink(name) {
  const chapter = chapterAt(/^章节\/第(\d+)章_摘要/.exec(name)?.[1]);
  return documentLink(name) || (chapter ? chapterLink(chapter) : h("span", name));
}

function verifiedCards() {
  const outcome = stored("verified");
  if (!outcome)
    return card("与原文核对", h("p", "还没有做过全库核对。运行 verify，再生成一次报告，结果就会列在这里。"));
  const { date, groups, changed } = outcome;
  const figure = ({ id, name, count: number }) =>
    h(id === "faults" && number ? "span.alarm" : "span", h("b", count(number)), name);
  const row = ({ file, claim, fact, reason, at }) =>
    h(
      "li",
      fileLink(file),
      h("div", h("b", fact, fact && "：", reason), at && ["　", citation(at)], note(withCitations(claim))),
    );
  const some = changed.slice(0, 5).map((name, index) => [index > 0 && "、", fileLink(name)]);
  return [
    card(
      "与原文核对",
      changed.length > 0 &&
        h(
          "p.notice",
          `核对之后有 ${count(changed.length)} 个文件变过（`,
          some,
          changed[5] && "……",
          "），下面的结果对它们不再作数。请重新运行 verify。",
        ),
      h("p.figures", groups.map(figure)),
      note(
        `核对于 ${date}。「已核对」只表示名字、数目、引文和出处确实存在，不表示理解和评价是对的；「存疑」只是字面上对不上。`,
        groups.some(({ id }) => id === "read")
          ? "模型的异议也可能看错，请以原文为准。"
          : "句子的意思还没有请模型对照原文读过。",
      ),
    ),
    groups.map(({ name, rows }) => rows.length > 0 && card(name, paged("ul.rows", rows, row, 10))),
  ];
}

function checksView() {
  const uncertain = section(REPORT, "不确定");
  return h(
    "div.narrow.prose",
    heading("核对", `这份报告生成于 ${book.written}。章节范围、字数和次数由程序算出，其余是模型的判断。`),
    verifiedCards(),
    failuresCard(),
    progressCard(),
    book.quality.length > 0 &&
      card("剧情划分的质量", table(["检查项", "结果", "提醒"], book.quality.map(Object.values))),
    uncertain && card("模型自己也不确定的", uncertain),
    book.warnings.length > 0 &&
      card(
        "读入原文时的提醒",
        h(
          "ul",
          book.warnings.map((warning) => h("li", warning)),
        ),
      ),
  );
}
