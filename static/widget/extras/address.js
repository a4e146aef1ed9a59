// An address can be typed on one line. Its parts are a press away, for the browser to fill in.

export default ({ h, button, named, form, control }) => ({
  offers(prompt, view, answer, skip) {
    const fields = prompt.parts.map((part) => ({ part, ...control(part, view) }));
    const filled = () => fields.map(({ part, read }) => [part.slot, read()[0]]).filter(([, value]) => value);
    const submit = () => {
      if (!fields[0].read()[0]) return fields[0].node.focus();
      view.chat.send({ values: Object.fromEntries(filled()) }, filled().map(([, value]) => value).join(", "));
    };
    const open = () => {
      const boxes = fields.map(({ part, node }) => h("label", {}, part.label, node));
      const buttons = h("div.chips", {}, h("button.chip.primary", {}, view.words.done), skip);
      const parts = named(prompt.question, form("form.address", submit, boxes, buttons));
      parts.unsent = () => (fields[0].read()[0] ? Object.fromEntries(filled()) : {});
      closed.replaceWith(parts);
      fields[0].node.focus();
      parts.scrollIntoView({ block: "nearest" });
    };
    const closed = h("div.chips", {}, button("chip", open, prompt.opener), skip);
    return closed;
  },
});
