// Start the pad, and switch between its screens.

import { get, keepToken, settings } from "./api.js";
import { setUpCorrecting } from "./correct.js";
import { byId, html, say } from "./dom.js";
import { setUpFiles } from "./file.js";
import { setUpInputs } from "./inputs.js";
import { showReport } from "./report.js";
import { setUpTeaching, showTeaching } from "./teach.js";
import { notebook, setUpWriting } from "./write.js";

function showScreen() {
  const screens = [...document.querySelectorAll("[data-screen]")];
  const shown = screens.find((screen) => `#${screen.dataset.screen}` === location.hash) ?? screens[0];
  for (const screen of screens) screen.hidden = screen !== shown;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown.dataset.screen}` ? "page" : null;
  return { teach: showTeaching, report: showReport }[shown.dataset.screen]?.();
}

function setUpTheme() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.theme ?? "";
  byId("theme").onclick = () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
  };
}

function setUpLanguages(info) {
  const menu = byId("language");
  const names = { auto: "Detect the language", ...info.languages, none: "No language" };
  menu.append(...Object.entries(names).map(([value, name]) => html("option", { value }, name)));
  menu.value = settings.language = localStorage.language ?? "";
  menu.onchange = () => {
    localStorage.language = settings.language = menu.value;
    notebook.readAgain();
  };
}

setUpTheme();
const info = await keepToken().then(() => get("info")).catch((error) => {
  say(error.message, { bad: true });
  addEventListener("storage", () => location.reload());
  return new Promise(() => {});
});
if (info.guest) say("Your profile is not in use here. Open the link that `inkread pad` gives.", { bad: true });
setUpLanguages(info);
setUpCorrecting(info);
setUpFiles(info);
await Promise.all([setUpWriting(info), setUpInputs(), setUpTeaching(info)]);
addEventListener("hashchange", showScreen);
await showScreen();
