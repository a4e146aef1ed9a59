// The developer's links. The server lists them, and nothing that isn't on its list becomes one.

export default ({ h }) => {
  const known = new WeakMap(); // for each view, its links by the text that they stand as

  function linkIn(element, links) {
    for (const node of [...element.childNodes].filter((each) => each.nodeType === Node.TEXT_NODE)) {
      const place = (link) => node.data.indexOf(link.text);
      const [first] = links.filter((link) => place(link) >= 0).sort((a, b) => place(a) - place(b));
      if (!first) continue;
      const after = node.splitText(place(first));
      after.deleteData(0, first.text.length);
      // A page opens beside the form, so that reading the terms costs nobody their place.
      const target = /^(mailto|tel):/i.test(first.url) ? null : "_blank";
      after.before(h("a.link", { href: first.href, target, rel: "noopener noreferrer" }, first.label));
      return linkIn(element, links);
    }
  }

  return {
    shown(reply, view) {
      if (!known.has(view)) {
        known.set(view, new Map());
        // The card is drawn again whenever a row is opened or closed.
        new MutationObserver(() => draw(view)).observe(view.node, { childList: true, subtree: true });
      }
      // A path is on the form's own server, which may not be the page's.
      const server = view.chat.thread().url;
      for (const link of reply.links ?? []) known.get(view).set(link.text, { ...link, href: new URL(link.url, server) });
      draw(view);
    },
  };

  function draw(view) {
    const links = [...known.get(view).values()];
    const wording = view.node.querySelectorAll(".bubble.assistant, .outcome p, .row bdi, .row small, .wording");
    for (const element of wording) linkIn(element, links);
  }
};
