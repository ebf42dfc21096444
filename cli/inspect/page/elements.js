// A string among `children` becomes a text node, so nothing from the report is ever parsed as HTML.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function toggleButton(text, isPressed, onChange) {
  const button = element("button", { type: "button", "aria-pressed": isPressed }, text);
  button.addEventListener("click", () => {
    isPressed = !isPressed;
    button.setAttribute("aria-pressed", isPressed);
    onChange(isPressed);
  });
  return button;
}

function labelOf(target) {
  return target.arch ? `${target.target}:${target.arch}` : target.target;
}
