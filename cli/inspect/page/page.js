// Builds the page, and listens to the pointer and the keys.

const report = JSON.parse(document.getElementById("report").textContent);
const panes = document.getElementById("panes");
const source = sourcePane(report), sourceCode = source.querySelector(".code");

// At first, as many targets as fit; those with most to tell go first.
function firstTargets() {
  const PANE_WIDTH = 600, weight = (target) => target.diagnostics.length + (target.changes?.length ?? 0);
  const count = Math.max(1, Math.floor(window.innerWidth / PANE_WIDTH) - 1);
  return new Set([...report.targets].sort((a, b) => weight(b) - weight(a)).slice(0, count));
}

// An output may open with screens of helpers.
function skipPrologue(pane) {
  const code = pane.querySelector(".code"), first = [...code.children].find((line) => line.place);
  if (first?.offsetTop > code.clientHeight / 2) code.scrollTop = first.offsetTop;
}

function showTargets() {
  const shown = firstTargets();
  const updateNotes = () => showNotes(sourceCode, report.targets.filter((target) => shown.has(target)));
  for (const target of report.targets) {
    const pane = targetPane(target);
    pane.hidden = !shown.has(target);
    panes.append(pane);
    skipPrologue(pane);
    document.getElementById("targets").append(toggleButton(labelOf(target), shown.has(target), (shows) => {
      pane.hidden = !shows;
      if (shows) shown.add(target);
      else shown.delete(target);
      skipPrologue(pane);
      updateNotes();
    }));
  }
  updateNotes();
}

function offerThemes() {
  const button = document.getElementById("theme"), theme = document.documentElement.dataset;
  const use = (isDark) => {
    theme.theme = isDark ? "dark" : "light";
    button.textContent = isDark ? "Light" : "Dark";
  };
  use(window.matchMedia("(prefers-color-scheme: dark)").matches);
  button.addEventListener("click", () => use(theme.theme !== "dark"));
}

function moveCursor(code, step) {
  const lines = [...code.querySelectorAll(".line")], index = lines.indexOf(code.cursor) + step;
  if (lines.length) choose(lines[Math.max(0, Math.min(lines.length - 1, index))]);
}

function moveToPane(code, step) {
  const codes = [...panes.querySelectorAll(".pane:not([hidden]) .code:not([hidden])")];
  codes[codes.indexOf(code) + step]?.focus();
}

function moveToNote(step) {
  const lines = [...sourceCode.querySelectorAll(".line")];
  if (step < 0) lines.reverse();
  const start = lines.indexOf(sourceCode.cursor) + 1;
  const line = [...lines.slice(start), ...lines.slice(0, start)].find((l) => l.nextSibling?.matches(".note"));
  sourceCode.focus();
  if (line) choose(line);
}

const PAGE_LINES = 20;
const PANE_KEYS = {
  ArrowDown: (code) => moveCursor(code, 1),
  ArrowUp: (code) => moveCursor(code, -1),
  PageDown: (code) => moveCursor(code, PAGE_LINES),
  PageUp: (code) => moveCursor(code, -PAGE_LINES),
  End: (code) => moveCursor(code, Infinity),
  Home: (code) => moveCursor(code, -Infinity),
  ArrowRight: (code) => moveToPane(code, 1),
  ArrowLeft: (code) => moveToPane(code, -1),
  n: () => moveToNote(1),
  p: () => moveToNote(-1),
};

function onKey(event) {
  const code = event.target === document.body ? sourceCode : event.target.closest(".code");
  if (!code || !PANE_KEYS[event.key] || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  code.focus();
  PANE_KEYS[event.key](code);
}

document.title = `${report.file} - crosswarp inspect`;
document.getElementById("title").textContent = report.file;
panes.append(source);
showTargets();
showFacts(document.getElementById("facts"), report.targets);
offerThemes();

panes.addEventListener("mouseover", (event) => mark("pointed", event.target.closest(".line")));
panes.addEventListener("mouseleave", () => mark("pointed", null));
panes.addEventListener("click", (event) => {
  const line = event.target.closest(".line");
  if (line) choose(line);
});
document.addEventListener("keydown", onKey);
