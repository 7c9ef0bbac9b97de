// The drawer that shows a source: the plot points that were cited, and their paragraphs within the chapter.
"use strict";

const drawer = document.querySelector("dialog");
const NO_TEXT = "这是分享版，不含小说原文。可以按章号和段号，在自己的书里对照。";
let openedHere = false;
let closing = false;

const paragraph = (text, number, cited) => h(cited ? "p.cited" : "p", { "data-number": number }, text);

function pointNote(point, cited = false) {
  const span = point.span && `¶${[...new Set(point.span)].join("-")}`;
  return h(
    cited ? "div.point.cited" : "div.point",
    h("b", h("span.number", `P${point.number}`), point.title),
    h("p", point.event),
    h("p.note", present([point.kind, point.tone, span]).join(" · ")),
  );
}

function whyUnmarked({ mark, points }) {
  if (!mark) return "这条出处只写到章，下面是整章。";
  if (mark === "." && !points.length) return "这一章的摘要里没有这个情节点，下面是整章。";
  return points.every((point) => point.span) ? "这一章没有这么多段，下面是整章。" : "这条摘要没有记段号，下面是整章。";
}

function openSource(address) {
  openedHere = true;
  location.hash = linkWith({ at: address });
}

/** Closing undoes the step that opened it, so Back does not open it again. */
function closeSource(event) {
  event.preventDefault();
  if (closing) return; // Going back takes a moment, and a second step would leave the view.
  closing = openedHere;
  if (openedHere) return history.back();
  amend({ at: null });
  showSource(null);
}

function showSource(address) {
  closing = false;
  const found = address && resolve(address);
  if (!found) {
    openedHere = false;
    return drawer.close();
  }
  const { chapter, points, covers } = found;
  const text = paragraphsOf(chapter.number).map((words, index) => paragraph(words, index + 1, covers(index + 1)));
  const first = text.find((element) => element.matches(".cited"));
  const synopsis = !found.mark && stored("notes")[chapter.number]?.synopsis;
  const body = h("div.text", { tabindex: 0, autofocus: "" }, text);
  fill(
    drawer,
    h(
      "header",
      h("h2", chapterName(chapter)),
      h("a", { href: link("chapter", chapter.number, { mark: address }) }, "看整章拆解"),
      h("button", { type: "button", "aria-label": "关闭", onclick: closeSource }, "✕"),
    ),
    h(
      "div.claims",
      points.map((point) => pointNote(point)),
      synopsis && h("p", synopsis),
      book.shared ? note(`${addressLabel(address)}。${NO_TEXT}`) : !first && note(whyUnmarked(found)),
    ),
    body,
  );
  if (!drawer.open) drawer.showModal();
  body.scrollTop = first ? first.offsetTop - 90 : 0;
}

drawer.addEventListener("cancel", closeSource);
// Not on "click", which the backdrop also gets when a selection of text ends over it.
drawer.addEventListener("mousedown", (event) => event.target === drawer && closeSource(event));
