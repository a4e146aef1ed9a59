// While a thread is with staff: asking for what they have written, and saying whether anyone is there.

const EVERY = 1400; // milliseconds, so that a reply is drawn within two seconds

export default ({ h }) => {
  const watches = new WeakMap(); // for each view whose thread is with staff

  class Watch {
    line = h("p.presence", { "aria-live": "polite" });
    unread = true; // whether the server has yet to hear that what is drawn was seen

    constructor(view, after) {
      Object.assign(this, { view, after, thread: view.chat.thread() });
      this.url = new URL("messages", this.thread.url);
      view.composer.node.before(this.line);
      this.run();
    }

    async run() {
      for (let failures = 0, wait = 0, quickest = Infinity; !this.ended; ) {
        await new Promise((wake) => setTimeout(wake, wait));
        // Nobody reads a hidden tab or a closed popup. It asks for nothing, so a reply goes by email.
        const seen = !document.hidden && this.view.node.isConnected && this.view.node.offsetParent;
        wait = 250;
        if (!seen || this.thread.abandoned) continue;
        const began = performance.now();
        failures = await this.ask().then(() => 0, () => failures + 1);
        const took = performance.now() - began;
        if (!failures) quickest = Math.min(quickest, took);
        // Time beyond the quickest was spent in a queue. Asking less then leaves a swamped server to the forms.
        wait = Math.min(Math.max(EVERY * 2 ** failures, 10 * (took - quickest)), 4 * EVERY) - took;
      }
    }

    async ask() {
      const response = await this.post();
      if (this.ended) return;
      if ([403, 404, 409, 410].includes(response.status)) return this.finish();
      if (!response.ok) throw new Error(response.status);
      const { status, messages, handoff } = await response.json();
      if (this.ended) return;
      this.after = handoff.after;
      this.unread = messages.length > 0;
      for (const message of messages) this.view.hear(message);
      if (status === "handed_off") return this.show(handoff);
      this.post().catch(() => {}); // only to say that the last of it was read
      this.finish();
    }

    post() {
      return fetch(this.url, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...this.thread.headers },
        body: JSON.stringify({ thread_id: this.thread.owner?.id, after: this.after, read: this.unread }),
        signal: AbortSignal.timeout(10e3),
      });
    }

    show({ presence, online }) {
      if (this.line.textContent !== presence) this.line.textContent = presence;
      this.line.classList.toggle("online", online);
    }

    /** Staff have handed it back, closed it or deleted it. */
    finish() {
      this.end();
      this.view.chat.refresh();
    }

    end() {
      this.ended = true;
      this.line.remove();
      watches.delete(this.view);
    }
  }

  return {
    shown(reply, view) {
      if (reply.status !== "handed_off" || !reply.handoff) return;
      // Only its own replies move a watch on. A step's would skip what staff wrote just before it.
      if (!watches.has(view)) watches.set(view, new Watch(view, reply.handoff.after));
      watches.get(view).show(reply.handoff);
    },
    cleared: (view) => watches.get(view)?.end(),
  };
};
