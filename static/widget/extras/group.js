// One item of a repeated group, to edit on the card: a control for each of its parts.

export default ({ h, control, MASK }) => {
  const summaries = new WeakMap();

  return {
    shown: (reply, view) => summaries.set(view, reply.summary),

    control(row, view) {
      // Only a group's first row describes the parts. Files are asked for in the chat.
      const { parts } = summaries.get(view).find((each) => each.group === row.group);
      const fields = parts
        .filter(({ part, files }) => part in row.value && !files)
        .map((part) => ({ part, ...control({ ...part, value: row.value[part.part] }, view) }));
      const read = () => {
        // A secret is never shown, so an empty box leaves it as it is.
        const given = fields.map(({ part, read }) => [part, ...read()]).filter(([part, value]) => value !== null || !part.sensitive);
        const texts = given.flatMap(([part, value, text]) => (value === null ? [] : part.sensitive ? MASK : text));
        return [Object.fromEntries(given.map(([{ part }, value]) => [part, value])), texts.join(", ")];
      };
      // A set of boxes has its own name, and a label around it would tick the first.
      const captioned = ({ part, node }) => h(part.control === "multichoice" ? "div" : "label", {}, part.label, node);
      return { node: h("div.parts", { role: "group", "aria-label": row.label }, fields.map(captioned)), read };
    },
  };
};
