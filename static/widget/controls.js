// The right control for each slot, under a question or in a row of the summary.

const MASK = "••••";
const MAX_CHIPS = 12; // more choices than this go in a menu
const PICKERS = { date: "date", time: "time", datetime: "datetime-local" };

/** Which keyboard a phone shows, and what the browser may fill in or remember. */
const hints = (field) => ({
  inputmode: field.inputmode ?? "text",
  autocomplete: (!field.sensitive && field.autocomplete) || "off",
  autocapitalize: field.autocapitalize ?? (field.inputmode || field.sensitive ? "none" : "sentences"),
  spellcheck: String(!field.sensitive && !field.autocomplete),
});

/** A control that holds `field`'s value. `read()` gives `[value, text]`, with null for an empty one. */
function control(field, view) {
  const own = extras[field.control]?.control?.(field, view);
  if (own) return own;
  const { options, value, min, max } = field;
  if (field.control === "multichoice") {
    const boxes = options.map((option) => h("input", { type: "checkbox", checked: value?.includes(option.value) }));
    const chips = options.map((option, i) => h("label.chip", {}, boxes[i], option.label));
    const read = () => {
      const picked = options.filter((_, i) => boxes[i].checked);
      return [picked.length ? picked.map((o) => o.value) : null, picked.map((o) => o.label).join(", ")];
    };
    return { node: named(field.label, h("div.chips", { role: "group" }, chips)), read };
  }
  if (options) {
    const items = options.map((option) => h("option", { selected: option.value === value }, option.label));
    const node = named(field.label, h("select.field", {}, h("option", { value: "" }, "…"), items));
    return { node, read: () => [options[node.selectedIndex - 1]?.value ?? null, node.value] };
  }
  const type = field.sensitive ? "password" : PICKERS[field.control];
  const long = field.control === "textarea" && !type;
  const node = h(long ? "textarea.field" : "input.field", { type, min, max, rows: long && 4, ...hints(field) });
  node.value = value ?? "";
  return { node: named(field.label, node), read: () => [node.value.trim() || null, node.value] };
}

/** What is offered beside the text box for a question. */
function offers(prompt, view) {
  const { words } = view;
  const { send } = view.chat;
  const { slot, options } = prompt;
  const answer = (value, text) =>
    send(slot ? { values: { [slot]: value } } : { message: text }, prompt.sensitive && value !== null ? MASK : text);
  const skip = prompt.skippable && button("chip.quiet", () => answer(null, words.skip), words.skip);
  const own = extras[prompt.control]?.offers?.(prompt, view, answer, skip);
  if (own) return own;
  const few = prompt.control !== "multichoice" && options && (options.length <= MAX_CHIPS || !slot);
  if (few || !(options || (PICKERS[prompt.control] && !prompt.sensitive))) {
    const chips = (options ?? []).map(({ value, label }) => button("chip", () => answer(value, label), label));
    return skip || chips.length ? named(prompt.question, h("div.chips", { role: "group" }, chips, skip)) : "";
  }
  const { node, read } = control(prompt, view);
  const submit = () => {
    const [value, text] = read();
    if (value !== null) answer(value, text);
    else (node.querySelector("input") ?? node).focus();
  };
  const element = form("form.chips", submit, node, h("button.chip.primary", {}, words.done), skip);
  if (prompt.control === "multichoice") element.unsent = () => String(read()[0]) !== String(prompt.value ?? null) && { [slot]: read()[0] };
  return element;
}

/** The text box: it grows with its text, and gives way to a masked one for a sensitive slot. */
class Composer {
  #open = h("textarea.input", { rows: 1, dir: "auto", enterkeyhint: "send", oninput: () => this.#fit() });
  #masked = h("input.input", { type: "password", enterkeyhint: "send", oninput: () => this.#fit() });
  #send = h("button.send", { onmousedown: () => false }, icon("send")); // the box keeps the focus, and a phone its keyboard
  box = this.#open;

  constructor(send) {
    const submit = () => {
      const message = this.box.value.trim();
      if (!message) return;
      this.write("");
      send({ message }, this.box === this.#masked ? MASK : message);
    };
    this.node = form("form.composer", submit, this.box, this.#send);
    this.#open.onkeydown = (event) => {
      // Safari ends a composition before the Enter that accepted it, and marks that Enter with 229.
      const composing = event.isComposing || event.keyCode === 229;
      if (event.key !== "Enter" || event.shiftKey || composing || this.enterBreaksLine) return;
      event.preventDefault();
      submit();
    };
  }

  suit(prompt, words) {
    const box = prompt.sensitive ? this.#masked : this.#open;
    if (box !== this.box) {
      const focused = this.box.matches(":focus");
      box.value = prompt.sensitive ? this.box.value : ""; // half a secret is never unmasked
      this.box.value = "";
      this.box.replaceWith(box);
      this.box = box;
      if (focused) box.focus();
    }
    const long = prompt.control === "textarea";
    this.enterBreaksLine = long && onTouchScreen(); // which has no Shift+Enter
    this.#open.rows = long ? 3 : 1;
    this.#open.enterKeyHint = this.enterBreaksLine ? "enter" : "send";
    const placeholder = prompt.sensitive ? words.hidden : (words.placeholder ?? " "); // WebKit may not redraw an empty one
    for (const pair of Object.entries({ ...hints(prompt), placeholder })) box.setAttribute(...pair);
    named(words.message, box);
    named(words.send, this.#send);
    this.#fit();
  }

  write(text) {
    this.box.value = text;
    this.#fit();
  }

  /** Put text back, before whatever has been typed since. */
  offer(text) {
    this.write([text, this.box.value].filter(Boolean).join("\n"));
  }

  #fit() {
    const { style, value } = this.#open;
    // If the composer shrank while the box is measured, WebKit would scroll the question out of view.
    this.node.style.minHeight = `${this.node.offsetHeight}px`;
    style.height = "";
    if (value) style.height = `${this.#open.scrollHeight}px`;
    this.node.style.minHeight = "";
    this.node.classList.toggle("ready", this.box.value.trim() !== "");
  }
}
