// The source and the outputs, side by side. A line's `place` is the source line that it is or came from,
// and lines with one place are counterparts.

const linesAt = new Map();
const marked = { pointed: [], chosen: [] };
let lineCount = 0;

function placeOf(location) {
  return location?.file ? `${location.line}:${location.file}` : undefined;
}

function newCode(label) {
  return element("div", { class: "code", tabindex: 0, role: "listbox", "aria-label": label });
}

function addLines(code, lines, language, locate) {
  colouredLines(lines, language).forEach((text, index) => {
    const line = element("div", { class: "line", role: "option", id: `line-${lineCount++}` }, text);
    line.dataset.number = index + 1;
    line.style.setProperty("--indent", `${Math.min(/^ */.exec(lines[index])[0].length, 24)}ch`);
    line.place = placeOf(locate(index));
    code.append(line);
    if (!line.place) return;
    if (!linesAt.has(line.place)) linesAt.set(line.place, []);
    linesAt.get(line.place).push(line);
  });
  return code;
}

function newPane(title, detail, ...codes) {
  const bar = element("div", { class: "bar" }, element("h2", {}, title), element("span", {}, detail));
  return element("section", { class: "pane" }, bar, ...codes);
}

function sourcePane(report) {
  const code = newCode("Source");
  report.sources.forEach(({ file, lines }, index) => {
    if (index) code.append(element("div", { class: "file" }, file));
    addLines(code, lines, C_FAMILY, (line) => ({ file, line: line + 1 }));
  });
  return newPane("Source", report.file, code);
}

function newNote(kind, text, isProblem) {
  return element("div", { class: isProblem ? "note problem" : "note" }, element("b", {}, kind), ` ${text} `);
}

function targetPane(target) {
  const label = labelOf(target), code = newCode(label);
  if (target.refused) {
    for (const { level, line, message } of target.diagnostics)
      code.append(newNote(line ? `${level}, line ${line}` : level, message, true));
    return newPane(label, "refused", code);
  }
  addLines(code, target.output, C_FAMILY, (index) => target.line_map[index]);
  const pane = newPane(label, [target.language, target.compiler].filter(Boolean).join(", "), code);
  if (!target.assembly) return pane;

  const isPtx = target.language === "CUDA", name = isPtx ? "PTX" : "Assembly";
  const assembly = newCode(`${label} ${name}`);
  assembly.hidden = true;
  pane.append(assembly);
  pane.firstChild.append(toggleButton(name, false, (shows) => {
    if (!assembly.firstChild) addLines(assembly, target.assembly, isPtx ? PTX : OTHER_ASSEMBLY, () => null);
    assembly.hidden = !shows;
    code.hidden = shows;
  }));
  return pane;
}

// Puts the targets' changes and diagnostics under their source lines. One that several share is shown once.
function showNotes(code, targets) {
  for (const note of code.querySelectorAll(".note")) note.remove();
  const notes = new Map();
  const add = (target, location, kind, text, isProblem) => {
    const place = placeOf(location), key = JSON.stringify([place, kind, text]);
    if (!notes.has(key)) notes.set(key, { place, note: newNote(kind, text, isProblem), labels: new Set() });
    notes.get(key).labels.add(labelOf(target));
  };
  for (const target of targets) {
    for (const d of target.diagnostics) add(target, d, d.level, d.message, true);
    for (const c of target.changes ?? []) add(target, c.location, c.kind, c.text, c.kind === "portability");
  }
  for (const { place, note, labels } of [...notes.values()].reverse()) {
    note.append(element("i", {}, [...labels].join(", ")));
    const line = linesAt.get(place)?.find((candidate) => code.contains(candidate));
    if (line) line.after(note);
    else code.prepend(note);
  }
}

function counterpartsOf(line) {
  return line ? linesAt.get(line.place) ?? [line] : [];
}

function mark(kind, line) {
  for (const old of marked[kind]) old.classList.remove(kind);
  marked[kind] = counterpartsOf(line);
  for (const counterpart of marked[kind]) counterpart.classList.add(kind);
}

function setCursor(line) {
  const code = line.parentNode;
  code.cursor?.classList.remove("cursor");
  code.cursor?.removeAttribute("aria-selected");
  code.cursor = line;
  line.classList.add("cursor");
  line.setAttribute("aria-selected", true);
  code.setAttribute("aria-activedescendant", line.id);
}

// Marks its counterparts, and brings the first in each other pane level with it.
function choose(line) {
  mark("chosen", line);
  setCursor(line);
  line.scrollIntoView({ block: "nearest" });
  const seen = new Set([line.parentNode]), height = line.offsetTop - line.parentNode.scrollTop;
  for (const other of marked.chosen) {
    if (seen.has(other.parentNode)) continue;
    seen.add(other.parentNode);
    setCursor(other);
    other.parentNode.scrollTop = other.offsetTop - height;
  }
}
