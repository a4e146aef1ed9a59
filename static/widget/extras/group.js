// One item of a repeated group, to edit on the card: a control for each of its parts.

export default ({ h, control, MASK }) => {
  const summaries = new WeakMap();

  return {
    shown: (reply, view) => summaries.set(view, reply.summary),

    control(row, view) {
      // Only a group's first row describes the parts.
      const { parts } = summaries.get(view).find((each) => each.group === row.group);
      const fields = parts
        .filter(({ part }) => part in row.value)
        .map((part) => ({ part, ...control({ ...part, slot: `${row.slot}.${part.part}`, value: row.value[part.part] }, view) }));
      const read = () => {
        // A secret is never shown, so an empty box leaves it as it is.
        const given = fields.map(({ part, read }) => [part, ...read()]).filter(([part, value]) => value !== null || !part.sensitive);
        const texts = given.flatMap(([part, value, text]) => (value === null ? [] : part.sensitive ? MASK : text));
        return [Object.fromEntries(given.map(([{ part }, value]) => [part, value])), texts.join(", ")];
      };
      // A set of controls has its own name, and a label around it would press the first.
      const captioned = ({ part, node }) => h(["multichoice", "file"].includes(part.control) ? "div" : "label", {}, part.label, node);
      return { node: h("div.parts", { role: "group", "aria-label": row.label }, fields.map(captioned)), read };
    },
  };
};
