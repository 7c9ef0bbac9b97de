// Light or dark: the system's choice until the reader makes one, and light on paper.
"use strict";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosenTheme = null;

function applyTheme(name = chosenTheme ?? (systemIsDark.matches ? "dark" : "light")) {
  document.documentElement.dataset.theme = name;
  dispatchEvent(new Event("themechange"));
}

function toggleTheme() {
  chosenTheme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
}

/** colour("accent") is what --accent now stands for. */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

systemIsDark.addEventListener("change", () => applyTheme());
addEventListener("beforeprint", () => applyTheme("light"));
addEventListener("afterprint", () => applyTheme());
applyTheme();
