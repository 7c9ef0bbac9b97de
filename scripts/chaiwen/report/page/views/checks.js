// How far the work has come, what failed, and what has been held against the source.
"use strict";

function progressCard() {
  const readable = book.chapters.filter((chapter) => chapter.chars).length;
  const has = (prefix) => [...documents.keys()].some((name) => name.startsWith(prefix));
  const parts = [
    ["概要", has(SYNOPSIS)], ["黄金三章", has(PREVIEW)],
    [`章节摘要 ${count(summarised.length)}/${count(readable)}`, summarised.length === readable],
    ["故事线", has(STORYLINES)], ["节奏", has(RHYTHM)], ["情绪模块", has(MODULES)], ["设定", has("设定/")],
    ["人物", has(RELATIONS)], ["报告", has(REPORT)], ["文风", has(STYLE)],
  ];
  return card("已有的内容",
    h("p", parts.map(([name, done]) => h(done ? "span.chip.done" : "span.chip", done ? `✓ ${name}` : `${name}（未完成）`))));
}

function failuresCard() {
  const row = ({ label, kind, reason, retries }) => h("li", h("b", withCitations(label)), h("span", `${kind}：${reason}（${retries}）`));
  return card("没做成的", book.failures.length ? paged("ul.rows", book.failures, row) : h("p", "没有失败或跳过的任务。"));
}

function verifiedCard() {
  return card("与原文核对", h("p", "还没有做过全库核对。运行 verify，再生成一次报告，结果就会列在这里。"));
}

function checksView() {
  const uncertain = section(REPORT, "不确定");
  return h("div.narrow.prose",
    heading("核对", `这份报告生成于 ${book.written}。章节范围、字数和次数由程序算出，其余是模型的判断。`),
    verifiedCard(),
    failuresCard(),
    progressCard(),
    book.quality.length > 0 && card("剧情划分的质量", table(["检查项", "结果", "提醒"], book.quality.map(Object.values))),
    uncertain && card("模型自己也不确定的", uncertain),
    book.warnings.length > 0 && card("读入原文时的提醒", h("ul", book.warnings.map((warning) => h("li", warning)))));
}
