// Building elements. Nothing here parses HTML, so text stays text whoever wrote it.

/** `h("p.note", {id: "a", onclick}, "text")`. Each class is also a `::part()` for the host. */
function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const names = classes.join(" ") || null;
  for (const [name, value] of Object.entries({ class: names, part: names, ...attributes })) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const ICONS = {
  chat: "M12 4c5 0 9 3.3 9 7.5S17 19 12 19q-1.3 0-2.5-.3L5 20.5l.8-3.6Q3 14.7 3 11.5C3 7.3 7 4 12 4z",
  send: "M12 19V5m-6 6 6-6 6 6",
  down: "m6 9 6 6 6-6",
  close: "m6 6 12 12M18 6 6 18",
  add: "M12 5v14M5 12h14",
  again: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
};

function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", true);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** The second click of a double click is dropped: it would land on whatever took the button's place. */
function button(classes, action, ...children) {
  return h(`button.${classes}`, { type: "button", onclick: (event) => event.detail > 1 || action() }, ...children);
}

function named(label, element) {
  element.setAttribute("aria-label", label);
  return element;
}

function form(selector, action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return h(selector, { onsubmit }, ...children);
}

const pair = (row, ...more) => [h("dt", {}, row.label), h("dd", {}, h("bdi", {}, row.text), ...more)];

const onTouchScreen = () => matchMedia("(pointer: coarse)").matches;
