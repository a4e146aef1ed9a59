// The summary that the visitor checks, and the receipt.

export default ({ h, icon, button, named, form, pair, control, extras, ICONS, MASK }) => {
  ICONS.check = "m5 12.5 4.5 4.5L19 7.5";
  ICONS.edit = "m4 20 1-4L16 5a2 2 0 0 1 3 3L8 19z";

  /** `draw(rows)` for each run of rows, with its section's heading. A group's button to add an item ends a run. */
  function inSections(rows, draw) {
    const runs = [];
    rows.forEach((row, i) => {
      const last = rows[i - 1];
      if (!last || last.section !== row.section || (last.group && !last.text)) runs.push([]);
      runs.at(-1).push(row);
    });
    return runs.flatMap((run, i) => {
      const { section } = run[0];
      if (section === runs[i - 1]?.[0].section) return draw(run);
      return [section ? h("h2.section", {}, section) : h("div.section"), ...draw(run)];
    });
  }

  /** How an answer differs from the record that the thread is about. */
  const change = (row) => row.change && h("span.change", { dir: "auto" }, row.change);

  /** Each row can be edited in place. */
  function summaryCard(reply, view) {
    const { words } = view;
    const { send } = view.chat;
    const card = named(words.summary, h("fieldset.card"));
    const rows = reply.summary;

    // While a row is open nothing else can be pressed, so Confirm never leaves a half-made edit behind.
    function draw(editing) {
      const openers = new Map();
      const opener = (row, ...content) => {
        const element = button(shown(row) ? "icon" : "chip.quiet", () => edit(row), ...content);
        element.disabled = Boolean(editing);
        openers.set(row, element);
        return named(words[row.text ? "edit" : "add"].replace("{label}", () => row.label), element);
      };
      const line = (row) => {
        if (row === editing) return h("div.row.editing", {}, pair({ label: row.label }, editor(row)));
        const reasons = reply.invalid_slots[row.slot] ?? (row.parts && reply.invalid_slots[row.group]);
        const detail = extras[row.control]?.detail?.(row, view);
        return h("div.row", {}, pair(row, opener(row, icon("edit")), detail, change(row), reasons && h("small", {}, reasons.join(" "))));
      };
      const shown = (row) => row.text || row.change || row === editing;
      const block = (run) => {
        const lines = run.filter(shown).map(line);
        const blanks = run.filter((row) => !shown(row)).map((row) => opener(row, icon("add"), row.label));
        return [lines.length ? h("dl", {}, lines) : "", blanks.length ? h("div.chips", {}, blanks) : ""];
      };
      const confirm = button("primary.confirm", () => send({ confirm: true }, words.confirm), words.confirm);
      const mayConfirm = !editing && reply.status !== "ended";
      card.replaceChildren(...inSections(rows, block), mayConfirm ? h("div.actions", {}, confirm) : "");
      return openers;
    }

    function edit(row) {
      card.setAttribute("aria-live", "off"); // it was announced when it arrived
      draw(row);
      card.querySelector(".editor").scrollIntoView({ block: "nearest" });
      card.querySelector(".editor :is(input, select, textarea, button):not([hidden])").focus();
    }

    function editor(row) {
      const { node, read } = control(row, view);
      const before = JSON.stringify(read()[0]);
      const close = () => draw().get(row).focus();
      const save = (value, text) => {
        close();
        send({ values: { [row.slot]: value } }, `${row.label}: ${value === null ? words.remove : row.sensitive ? MASK : text}`);
      };
      const submit = () => (JSON.stringify(read()[0]) === before ? close() : save(...read()));
      const buttons = [
        h("button.chip.primary", {}, words.save),
        button("chip", close, words.cancel),
        row.text && !row.required && button("chip.quiet", () => save(null), words.remove),
      ];
      const element = form("form.editor", submit, node, h("div.chips", {}, buttons));
      element.unsent = () => !card.disabled && JSON.stringify(read()[0]) !== before && { [row.slot]: read()[0] };
      element.onkeydown = (event) => {
        if (event.key !== "Escape") return;
        event.preventDefault(); // and so a popup stays open
        close();
      };
      return element;
    }

    draw();
    return card;
  }

  /** What is left of a summary that has been replaced. */
  const oldCard = (rows) => h("p.old-card", { inert: true }, rows.flatMap((row) => row.text ?? []).join(" · "));

  function receipt(reply) {
    const heading = h("div.outcome", {}, h("span.tick", {}, icon("check")), h("p", { dir: "auto" }, reply.short_message));
    const block = (run) => [h("dl", {}, run.map((row) => h("div.row", {}, pair(row, change(row)))))];
    return h("div.card.receipt", {}, heading, h("div", { "aria-live": "off" }, inSections(reply.summary, block)));
  }

  return { summaryCard, oldCard, receipt };
};
