// <intake-chat>: its attributes, methods and events, and the order in which things are sent.

const isFinal = (reply) => ["executed", "cancelled", !reply.handoff && "handed_off"].includes(reply.status);
const GONE = ["not_your_thread", "other_intake", "other_context", "unknown_intake"]; // this thread can't go on

class IntakeChat extends HTMLElement {
  static observedAttributes = ["src", "mode", "title", "locale", "prefill", "context", "link"];

  #view = new View({
    send: (...input) => this.#send(...input),
    reset: () => this.reset(),
    close: () => this.close(),
    refresh: () => this.#refresh(),
    thread: () => this.#thread,
  });
  #frame = h("div.frame", { title: "" }); // or the host's `title` would be a tooltip all over it
  #dialog = h("dialog.popup", { onclose: () => this.#markLauncher() });
  #launcher = button("launcher", () => (this.#dialog.open ? this.close() : this.open()), icon("chat"), icon("close"));
  #thread;
  #reply; // the one on show
  #queue; // inputs go one at a time, in order
  #sending; // the latest input that has had no reply, as {input, troubled}
  #retry; // set while a request waits for "Try again"
  #settings; // the attributes that the thread was loaded with

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(this.#frame);
    this.shadowRoot.adoptedStyleSheets = [sheet];
    this.#frame.onkeydown = (event) => {
      if (event.key === "Escape" && !event.defaultPrevented && !event.isComposing) this.close();
      if (event.key.length === 1) event.stopPropagation(); // typing is not the host's shortcuts
    };
  }

  connectedCallback() {
    visualViewport.addEventListener("resize", this.#fitViewport);
    visualViewport.addEventListener("scroll", this.#fitViewport);
    addEventListener("online", this.#retryNow);
    addEventListener("pagehide", this.#leaveDraft);
    this.#update();
  }

  disconnectedCallback() {
    visualViewport.removeEventListener("resize", this.#fitViewport);
    visualViewport.removeEventListener("scroll", this.#fitViewport);
    removeEventListener("online", this.#retryNow);
    removeEventListener("pagehide", this.#leaveDraft);
  }

  attributeChangedCallback() {
    queueMicrotask(() => this.isConnected && this.#update());
  }

  open() {
    if (this.#dialog.isConnected && !this.#dialog.open) {
      // On a phone it covers the page, so the page must not be reachable behind it.
      this.#dialog[matchMedia("(max-width: 520px), (max-height: 520px)").matches ? "showModal" : "show"]();
      this.#markLauncher();
    }
    this.#view.focus();
  }

  close() {
    if (!this.#dialog.open) return;
    this.#dialog.close();
    this.#launcher.focus();
  }

  reset() {
    if (this.shadowRoot.activeElement) this.#view.focus();
    this.#thread?.forget();
    this.#view.composer.write("");
    this.#load(true);
  }

  /** Say something on the visitor's behalf, as from a button on the page. */
  send(message) {
    if (this.isConnected) this.#update(); // an attribute that has just been set would restart the chat after it
    this.#send({ message }, message);
  }

  #update() {
    const popup = this.getAttribute("mode") === "popup";
    const home = popup ? this.#dialog : this.#frame;
    if (this.#view.node.parentNode !== home) {
      this.#frame.replaceChildren(...(popup ? [this.#launcher, this.#dialog] : []));
      this.#frame.popover = null;
      home.append(this.#view.node);
    }
    if (popup) this.#escapeAncestors();
    const settings = ["src", "locale", "prefill", "context", "link"].map((name) => this.getAttribute(name)).join();
    if (settings !== this.#settings) this.#load();
    this.#settings = settings;
    this.#entitle();
  }

  #entitle() {
    const title = this.title || this.#reply?.title || (this.#reply ? this.#view.words.chat : "");
    this.#view.entitle(title);
    for (const part of [this.#launcher, this.#dialog]) named(title || this.#view.words.chat, part);
    this.#markLauncher();
  }

  #markLauncher() {
    this.#launcher.setAttribute("aria-expanded", this.#dialog.open);
  }

  // A phone's keyboard covers the page without resizing it. The visual viewport is what is left.
  #fitViewport = () => {
    const { height, offsetTop, scale } = visualViewport;
    const covered = scale === 1 && height < innerHeight - 1 && this.shadowRoot.activeElement;
    this.#frame.style.setProperty("--visible-height", covered ? `${height}px` : "");
    this.#frame.style.setProperty("--visible-top", covered ? `${offsetTop}px` : "");
  };

  #retryNow = () => this.#retry?.();

  #leaveDraft = ({ persisted }) => {
    if (persisted || this.#reply?.has_sensitive !== false) return; // any text may hold a secret
    this.#thread.leaveDraft(this.#view.composer.box.value || this.#sending?.input.message);
  };

  // Inside a transformed ancestor, "fixed" is measured from that ancestor. In the top layer it never is.
  #escapeAncestors() {
    const probe = this.#frame.appendChild(h("i"));
    probe.style.cssText = "position: fixed; inset: 0";
    const { top, height } = probe.getBoundingClientRect();
    probe.remove();
    if (!height || (!top && Math.abs(height - innerHeight) < 40)) return;
    this.#frame.popover = "manual";
    this.#frame.showPopover?.();
  }

  #json(name) {
    try {
      return JSON.parse(this.getAttribute(name));
    } catch {
      console.error(`intake-chat: the ${name} attribute must be a JSON object.`);
    }
  }

  /** The page's language, with the visitor's region if they speak it: that decides what 03/04 means. */
  #locale() {
    const page = this.closest("[lang]")?.lang;
    const regional = navigator.languages.find((tag) => tag.startsWith(`${page}-`));
    return this.getAttribute("locale") || regional || page || navigator.languages.slice(0, 10).join();
  }

  #load(anew) {
    if (this.#thread) this.#thread.abandoned = true;
    this.#thread = this.#reply = this.#retry = this.#sending = null;
    const language = this.#locale().split(/[, ]+/).map((tag) => tag.split(/[-_;]/)[0]).find((tag) => FIRST_WORDS[tag]);
    this.#view.words = FIRST_WORDS[(this.#frame.lang = language ?? "en")];
    this.#view.clear();
    if (!this.getAttribute("src")) return;
    const url = new URL(this.getAttribute("src"), document.baseURI);
    url.pathname = url.pathname.replace(/\/*$/, "/step");
    const about = { locale: this.#locale(), prefill: this.#json("prefill"), context: this.#json("context") };
    // A page about another record has a thread of its own.
    const record = about.prefill || about.context ? ` ${fingerprint(JSON.stringify([about.prefill, about.context]))}` : "";
    const link = this.getAttribute("link"); // it begins with a name for what it opens
    const thread = (this.#thread = new Thread(url, `intake-chat ${url} ${this.id}${record}${link?.split(".")[0] ?? ""}`, about, link));
    // A browser with no thread of its own is given the link's, or the one that the user has open.
    this.#queue = this.#request(thread, thread.owner || anew ? {} : { resume: true }).then((reply) => {
      if (!reply) return;
      if (reply.resumed) thread.keep(undefined, reply.thread_id);
      this.#frame.lang = reply.locale;
      this.#frame.dir = reply.direction === "rtl" ? "rtl" : ""; // otherwise the page's
      this.#view.restore(reply);
      const draft = thread.takeDraft();
      const arrived = draft === reply.transcript.findLast(({ role }) => role === "visitor")?.text;
      if (draft && !arrived) this.#view.composer.offer(draft);
      this.#shown(reply);
      if (this.getAttribute("mode") === "page" && top === window && !onTouchScreen()) this.#view.focus();
    });
  }

  #send(input, text) {
    if (this.#thread?.unclaimed) this.reset(); // they answer the form, and not the question about resuming
    const [thread, view, seen] = [this.#thread, this.#view, this.#reply];
    if (!thread) return;
    // Only the server can tell whether typed words hold a secret, so they wait for its echo.
    const offered = seen?.prompt?.options?.some(({ label }) => label === text) || input.confirm;
    const shown = seen?.has_sensitive && !offered && text !== MASK ? "…" : text;
    const bubble = view.say(shown);
    this.#retryNow();
    fetchExtra("summary"); // now, so that nobody waits for it
    // The revision is the one on show now, so that a "yes" can't agree to a summary that comes later.
    const [ahead, sending] = [this.#sending, (this.#sending = { input })];
    const post = (revision) => this.#request(thread, { ...input, revision, request_id: randomId() }, sending);
    this.#queue = this.#queue.then(async () => {
      if (thread.abandoned) return;
      const first = !thread.owner;
      thread.keep();
      // What is typed while a message is stuck is most likely that message again, and no answer to the next question.
      sending.troubled = ahead?.troubled;
      let reply = !sending.troubled && this.#reply && (await post(seen?.revision ?? -1));
      // The server stored nothing of a card that prefill alone had completed, so it asks once more.
      const same = reply?.ready_to_confirm && JSON.stringify(reply.summary) === JSON.stringify(seen?.summary);
      if (first && input.confirm && same && reply.status !== "error") reply = await post(reply.revision);
      if (this.#sending === sending) this.#sending = null;
      if (!reply) {
        // It was refused or held back: the text goes back in the box, and the controls come back.
        const repeat = ahead?.troubled && ahead.input.message === input.message;
        if (input.message && text !== MASK && !repeat) view.composer.offer(text);
        if (this.#reply && !thread.abandoned && !ahead?.troubled) view.show(this.#reply, bubble);
        return bubble.remove();
      }
      // A receipt doesn't wait a week for the computer's next user, and a link opens its record as it now is.
      if (isFinal(reply)) thread.keep(thread.link ? 0 : 1);
      bubble.textContent = reply.echo || shown;
      const submitted = reply.executed && !this.#reply.executed;
      view.show(reply, bubble);
      this.#shown(reply);
      if (submitted) this.#emit("submitted", reply);
    });
  }

  /** Show how the thread stands, when something other than the visitor has moved it on. */
  #refresh() {
    const thread = this.#thread;
    this.#queue = this.#queue.then(async () => {
      const reply = await this.#request(thread, {});
      if (!reply || (reply.handoff && reply.revision === this.#reply.revision && reply.status === this.#reply.status)) return;
      this.#view.show(reply, this.#view.last());
      this.#shown(reply);
    });
  }

  /** The reply, however many tries it takes; or nothing, if it was refused or the chat has been reset. */
  async #request(thread, input, sending = {}) {
    const view = this.#view;
    while (!thread.abandoned) {
      view.notify();
      view.wait(true);
      const onTrouble = () => {
        sending.troubled = true;
        if (!thread.abandoned) view.notify(view.words.reconnecting);
      };
      const [reply, failure] = await thread.step(input, onTrouble).then((ok) => [ok], (error) => [null, error]);
      if (thread.abandoned) return;
      view.wait(false);
      view.notify();
      if (reply) return reply;
      if (GONE.includes(failure.error) && thread.owner) {
        this.reset();
        if (failure.error === "not_your_thread") this.#queue.then(() => this.#reply && view.notify(view.words.moved));
        return;
      }
      if (failure.error === "begun_signed_out") {
        await this.#askToResume(thread, failure.words);
        continue;
      }

      const { error, message, passing } = failure; // the app's own refusal may have none of these
      if (failure.words) [view.words, this.#frame.lang] = [failure.words, failure.locale];
      const { words } = view;
      console.error(`intake-chat: ${message}`);
      this.#emit("error", { error, message });
      const text = failure.for_visitor ? message : input.request_id ? words.unsent : words.unavailable;
      if (!passing) {
        const actions = error === "too_many_turns" ? [[words.restart, () => this.reset()]] : [];
        return view.notify(error?.endsWith("_too_long") ? words.too_long : text, ...actions);
      }
      await new Promise((resume) => view.notify(text, [words.retry, (this.#retry = resume)]));
    }
  }

  /** Whoever has signed in may not be the one who gave the answers. */
  async #askToResume(thread, words) {
    thread.unclaimed = true;
    this.#view.words = words;
    await new Promise((yes) => this.#view.notify(words.resume, [words.continue, yes], [words.restart, () => this.reset()]));
    thread.unclaimed = false;
    thread.about.resume = true;
  }

  #shown(reply) {
    this.#reply = reply;
    this.#entitle();
    this.#emit("step", reply);
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(`intake:${name}`, { detail, bubbles: true, composed: true }));
  }
}

customElements.define("intake-chat", IntakeChat);
