// The library's Markdown files as elements. Only markdown-it's parser is used, so no string is ever read as HTML.
"use strict";

const [REPORT, SYNOPSIS, PREVIEW, STYLE] = ["拆文报告.md", "概要.md", "快速预览.md", "文风.md"];
const [RHYTHM, MODULES, STORYLINES, RELATIONS] = [
  "剧情/节奏.md",
  "剧情/情绪模块.md",
  "剧情/故事线.md",
  "角色/角色关系.md",
];
const documents = new Map(stored("documents"));
const markdown = markdownit({ html: false });
const documentTitle = (name) =>
  name
    .replace("/README", "目录")
    .replace(/^.*\/|\.md$/g, "")
    .replace("_", " ");
const documentLink = (name, label) =>
  documents.has(name) && h("a", { href: link("doc", name) }, label ?? documentTitle(name));

/** The file that a path in another file means: it may be relative to either the library or that file. */
const fileMeant = (path, from) => [path, from.replace(/[^/]*$/, () => path)].find((name) => documents.has(name));

function leaf(token, name) {
  const ownChapter = /^章节\/第(\d+)章/.exec(name)?.[1];
  if (token.type === "inline") return tree(token.children, name);
  if (token.type === "code_inline") {
    return documentLink(fileMeant(token.content, name)) || h("code", withCitations(token.content, ownChapter));
  }
  if (token.info === "mermaid") {
    return note(
      name === RELATIONS
        ? h("a", { href: link("cast") }, "关系图在「人物」一栏 →")
        : "这里有一张图，请在 Markdown 文件里看。",
    );
  }
  if (token.tag === "code")
    return h(
      "div.excerpt",
      token.content
        .trim()
        .split("\n")
        .map((line) => h("p", line)),
    );
  if (token.tag === "br" || token.tag === "hr") return h(token.tag);
  const steps = token.content.split(/ (?=[2-9]\. )/); // A table's cell has its numbered steps on one line.
  return steps.map((step, index) => [index > 0 && h("br"), withCitations(step, ownChapter)]);
}

/** A link keeps only its words, unless it leads to another of the library's files. */
function branch(token, children, name) {
  if (token.hidden) return children;
  if (token.tag === "table") return tidyTable(h("table", children));
  if (token.tag !== "a") return h(token.tag, { start: token.attrGet("start") }, children);
  const target = fileMeant(markdown.normalizeLinkText(token.attrGet("href")).replace(/^\.\//, ""), name);
  return documentLink(target, h("span", children).textContent) || children;
}

function tree(tokens, name) {
  const open = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting > 0) open.push({ token, children: [] });
    else {
      const closed = token.nesting < 0 && open.pop();
      open.at(-1).children.push(closed ? branch(closed.token, closed.children, name) : leaf(token, name));
    }
  }
  return present(open[0].children);
}

/** Other tools' comments and line breaks in cells are dropped. In our own files, such text is escaped and stays. */
const rendered = (text, name) =>
  tree(markdown.parse(text.replace(/(?<!\\)<!--[^]*?-->/g, "").replace(/(?<!\\)<br\s*\/?>/g, " "), {}), name);

/** What stands under the first heading that has these words, or null. */
function section(name, words) {
  const text = documents.get(name) ?? "";
  const found = new RegExp(`^(#{2,3}) .*(?:${words}).*$`, "m").exec(text);
  if (!found) return null;
  const [body] = text.slice(found.index + found[0].length).split(new RegExp(`^#{1,${found[1].length}} `, "m"), 1);
  return rendered(body, name);
}

/** A whole file without its title: a card for each part, and one within that for each of its own parts. */
function article(name, find) {
  const root = h("article.prose");
  let part, target;
  for (const block of rendered(documents.get(name), name)) {
    if (block.matches("h1") && !part) continue;
    if (!part || block.matches("h2")) target = part = root.appendChild(h("section.card"));
    if (block.matches("h3")) target = part.appendChild(h("section.piece"));
    target.append(block);
  }
  if (find) {
    const blocks = [...root.querySelectorAll("h2, h3, h4, p, li, tr")];
    const { test } = matcher(find);
    const [starts, has] = [(block) => block.textContent.startsWith(find), (block) => test(block.textContent)];
    const found = blocks.find(starts) ?? blocks.find(has);
    found?.classList.add("cited");
    found?.classList.remove("later");
  }
  return root;
}
