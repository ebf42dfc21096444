// For each kernel, what it costs on each target, and its parameters.

const inBytes = (value) => `${value} B`;

// A column that no target has a value for is left out.
const MEASURES = [
  ["Warp", "warp_size", String],
  ["Shared", "shared_bytes", inBytes],
  ["Constant", "constant_bytes", inBytes],
  ["Most threads", "max_threads", String],
  ["Cooperative", "cooperative", (value) => (value ? "yes" : "")],
  ["Registers", "registers", String],
  ["Spills", "spill_bytes", inBytes],
  ["Stack", "stack_bytes", inBytes],
  ["Code", "code_bytes", inBytes],
  ["Device needs", "needs", (value) => value.join(", ")],
];

function tableOf(titles, rows) {
  const body = element("tbody", {});
  for (const cells of rows) body.append(element("tr", {}, ...cells));
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  return element("table", {}, element("thead", {}, head), body);
}

// `kernels` has the kernel's description for each target, or undefined.
function measureTable(targets, kernels) {
  const textOf = ([, key, format], index) => {
    const value = kernels[index] && (kernels[index][key] ?? targets[index][key]);
    return value == null ? "" : format(value);
  };
  const shown = MEASURES.filter((measure) => targets.some((_, index) => textOf(measure, index)));
  return tableOf(["Target", ...shown.map(([title]) => title)], targets.map((target, index) => [
    element("th", { scope: "row" }, labelOf(target)),
    ...(target.refused ? [element("td", { class: "refused" }, "refused")]
      : shown.map((measure) => element("td", {}, textOf(measure, index) || "-"))),
  ]));
}

function memberRows(members, depth, base) {
  return members.flatMap((member) => {
    const offset = base + (member.offset ?? 0);
    const name = "  ".repeat(depth) + (depth ? "." : "") + (member.name ?? "");
    return [[name, member.type, member.size, member.alignment, depth ? `at byte ${offset}` : ""],
      ...memberRows(member.members ?? [], depth + 1, offset)];
  });
}

function parameterTable(targets, kernels) {
  const added = targets.flatMap((target, index) => (kernels[index]?.arguments ?? [])
    .filter((argument) => argument.purpose)
    .map((argument) => [argument.name, "", "", "", `added on ${labelOf(target)}: ${argument.purpose}`]));
  const rows = [...memberRows(kernels.find(Boolean).parameters, 0, 0), ...added];
  return tableOf(["Parameter", "Type", "Size", "Align", "Note"], rows.map((cells) =>
    cells.map((cell, column) => element("td", column < 2 ? { class: "mono" } : {}, cell))));
}

function showFacts(container, targets) {
  const rows = new Map();
  targets.forEach((target, index) => target.kernels?.forEach((kernel) => {
    if (!rows.has(kernel.name)) rows.set(kernel.name, []);
    rows.get(kernel.name)[index] = kernel;
  }));
  for (const [name, kernels] of rows) {
    container.append(element("section", {}, element("h2", {}, name),
      measureTable(targets, kernels), parameterTable(targets, kernels)));
  }
}
