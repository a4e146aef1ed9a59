// A button in the heading, with which the visitor asks for a link to finish later.

export default ({ icon, button, named, ICONS }) => {
  ICONS.later = "M12 7v5l3 2M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0";
  const cleared = (view) => view.node.querySelector(".later")?.remove();

  function shown({ finish_later: offer }, view) {
    cleared(view);
    if (!offer) return;
    const ask = () => {
      view.focus(); // as this button is drawn anew with the reply
      view.chat.send({ finish_later: true }, offer.label);
    };
    const element = named(offer.label, button("icon.later", ask, icon("later")));
    element.title = offer.label;
    view.again.before(element);
  }

  return { shown, cleared };
};
