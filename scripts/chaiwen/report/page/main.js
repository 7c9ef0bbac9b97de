// Shows the view that the address names, and wires up the bar.
"use strict";

const TABS = [
  ["", "总览", overviewView],
  ["pace", "节奏", paceView],
  ["cast", "人物", castView],
  ["threads", "伏笔", threadsView],
  ["modules", "模块", modulesView],
  ["style", "文风", styleView],
  ["library", "资料", libraryView],
  ["checks", "核对", checksView],
];
const VIEWS = new Map([
  ...TABS.map(([name, , view]) => [name, view]),
  ["chapter", chapterView],
  ["person", personView],
  ["doc", documentView],
  ["search", searchView],
]);
const [main, nav, searchBox] = ["main", "nav", "[role=search] input"].map((name) => document.querySelector(name));
const scrolls = new Map();
let shown = {};

function show() {
  const { view, argument, query, withoutSource } = route();
  scrolls.set(shown.entry, scrollY);
  if (!history.state) history.replaceState(Math.random(), "");
  if (withoutSource !== shown.address) {
    const content = VIEWS.get(view)?.(argument, query);
    fill(main, content ?? missing("没有这一页", "链接可能不完整，或者报告已经更新过了。"));
    const tab = ([name, label]) => h("a", { href: `#/${name}`, "aria-current": name === view && "page" }, label);
    fill(nav, TABS.map(tab));
    document.title = [...new Set([main.querySelector("h1").textContent, book.title, "拆文报告"])].join(" · ");
    searchBox.value = query.get("q") ?? "";
    showSource(null);
    main.focus({ preventScroll: true });
    scrollTo(0, scrolls.get(history.state) ?? 0);
    if (!scrolls.has(history.state)) main.querySelector(".cited")?.scrollIntoView({ block: "center" });
  }
  shown = { entry: history.state, address: withoutSource };
  showSource(query.get("at"));
}

addEventListener("hashchange", show);
addEventListener("amended", () => (shown.address = route().withoutSource));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input") || drawer.open) return;
  event.preventDefault();
  searchBox.focus();
});
searchBox.form.addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = link("search", "", { q: searchBox.value.trim() });
});
document.getElementById("theme").addEventListener("click", toggleTheme);
document.getElementById("brand").textContent = book.title;
history.scrollRestoration = "manual";
show();
