// On the card, a consent is a box beside its wording. It is ticked only if the visitor has agreed.

export default ({ h }) => ({
  control(field) {
    const box = h("input", { type: "checkbox", checked: field.value === true });
    const node = h("label.consent", {}, box, h("span.wording", {}, field.wording));
    return { node, read: () => [box.checked, field.options[box.checked ? 0 : 1].label] };
  },
});
