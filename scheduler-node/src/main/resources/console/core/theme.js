// Light or dark: as the system has it, unless this browser's user chose the other.

import { redraw } from "./screen.js";

const KEY = "belfry-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  const chosen = localStorage.getItem(KEY);
  return chosen ? chosen === "dark" : systemIsDark.matches;
}

export function toggleTheme() {
  const dark = !isDark();
  if (dark === systemIsDark.matches) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, dark ? "dark" : "light");
  apply();
}

export function startTheme() {
  systemIsDark.addEventListener("change", apply);
  apply();
}

function apply() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  redraw();
}
