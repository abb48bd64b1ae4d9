// Building elements. Text only ever goes in as text, never as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child !== false && child != null) element.append(child);
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (name, face, onclick) =>
  html("button", { type: "button", title: name, "aria-label": name, onclick }, face);

export const checkbox = (name, checked, change) =>
  html("label", {}, html("input", { type: "checkbox", checked, onchange: (e) => change(e.target.checked) }), name);

/** Buttons of which one is pressed. */
export function choice(names, change) {
  const buttons = names.map((name) => button(name, name, () => (press(name), change(name))));
  const press = (name) => buttons.forEach((one, index) => one.setAttribute("aria-pressed", names[index] === name));
  press(names[0]);
  return html("span", { class: "choice" }, buttons);
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
