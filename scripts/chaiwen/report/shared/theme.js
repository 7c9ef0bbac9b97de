// Light or dark: the system's choice until the reader makes one, and light on paper.
"use strict";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const knownColours = new Map();
let chosenTheme = null;

function applyTheme({ printing = false } = {}) {
  const onScreen = chosenTheme ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = printing ? "light" : onScreen;
  document.documentElement.classList.toggle("printing", printing);
  knownColours.clear();
  dispatchEvent(new Event("themechange"));
}

function toggleTheme() {
  chosenTheme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
}

/** colour("accent") is what --accent now stands for. */
function colour(name) {
  if (!knownColours.has(name)) {
    knownColours.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
  }
  return knownColours.get(name);
}

const SERIES_TINTS = [1, 2, 3, 4, 5, 6, 7].map((n) => `series-${n}`);
const seriesTint = (index) => SERIES_TINTS.at(index % SERIES_TINTS.length);

systemIsDark.addEventListener("change", () => applyTheme());
addEventListener("beforeprint", () => applyTheme({ printing: true }));
addEventListener("afterprint", () => applyTheme());
applyTheme();
