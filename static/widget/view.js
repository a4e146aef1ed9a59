// What the visitor sees: the heading, the answers so far, the transcript and the text box.

class View {
  words = FIRST_WORDS.en;

  #title = h("div.title", { dir: "auto" });
  #count = h("div.count", { "aria-hidden": "true" });
  #bar = h("div.progress", { role: "progressbar" });
  #answers = h("dl");
  #tray = h("div.answers", { role: "group", tabindex: 0 }, this.#answers);
  #intro = h("div.intro");
  #log = h("div.log", { role: "log" });
  #offers = h("div.offers");
  #notice = h("div.notice", { role: "status" });
  #typing = h("div.typing", {}, h("i"), h("i"), h("i"));
  #scroller = h("div.scroller", { role: "group", tabindex: 0 });
  #more = button("chip.more", () => this.#pageDown());
  #card;
  #rows;
  #latest;
  #slow;

  /** `chat` has send(input, text), reset(), close(), refresh() and thread(). */
  constructor(chat) {
    this.chat = chat;
    this.composer = new Composer((input, text) => chat.send({ ...input, values: this.#unsent() }, text));
    this.again = button("icon.again", () => this.#offerRestart(), icon("again"));
    this.closer = button("icon.close", chat.close, icon("close"));
    const heading = h("div.heading", {}, this.#title, this.#count);
    this.#scroller.append(this.#intro, this.#log, this.#typing, this.#offers);
    this.node = h(
      "section.panel",
      {},
      h("div.header", {}, heading, this.again, this.closer, this.#bar),
      this.#tray,
      this.#scroller,
      h("div.footer", {}, this.#more, this.#notice, this.composer.node),
    );
    new ResizeObserver(() => this.#scroll()).observe(this.#scroller); // as when a phone's keyboard opens
    this.#scroller.onscroll = () => this.#pointDown();
    new ResizeObserver(this.#scroller.onscroll).observe(this.#log);
  }

  entitle(title) {
    const { words } = this;
    this.#title.textContent = title;
    named(title || words.chat, this.node);
    named(words.close, this.closer);
    named(words.conversation, this.#scroller);
  }

  clear() {
    this.#log.setAttribute("aria-live", "off"); // what was said before this visit is not news
    for (const part of [this.#log, this.#offers, this.#answers, this.#count]) part.replaceChildren();
    this.#card = this.#rows = this.#latest = null;
    this.again.hidden = this.#more.hidden = this.#tray.hidden = this.#bar.hidden = true;
    this.node.classList.remove("begun");
    this.composer.suit({}, this.words);
    this.notify();
    this.wait(false);
    for (const extra of Object.values(extras)) extra.cleared?.(this);
  }

  /** Draw a thread as the server has it. */
  restore(reply) {
    this.words = reply.words;
    this.#intro.replaceChildren(h("span.mark", {}, icon("chat")), h("p", {}, this.words.intro));
    this.#more.replaceChildren(icon("down"), this.words.more);
    const said = [...reply.transcript];
    // The last reply may say more than the present prompt does. If it doesn't, the prompt follows it.
    const last = said.at(-1)?.role === "assistant" && said.at(-1).text.includes(reply.short_message) ? said.pop().text : reply.short_message;
    this.#log.prepend(...said.map(({ role, text, name }) => this.#bubble(role, text, name)));
    this.show({ ...reply, short_message: last }, this.#log.children[said.length - 1]);
    if (reply.transcript.length) this.#begin();
  }

  /** Put the visitor's input up at once. Returns its bubble. */
  say(text) {
    const bubble = this.#bubble("visitor", text);
    const pressed = this.#offers.matches(":focus-within") || this.#card?.matches(":focus-within");
    if (pressed) this.focus();
    this.#log.setAttribute("aria-live", "polite");
    this.#log.append((this.#latest = bubble));
    this.#offers.replaceChildren();
    if (this.#card) this.#card.disabled = true;
    this.#begin();
    this.#scroll();
    return bubble;
  }

  /** Put up what someone other than the form has said. */
  hear({ role, text, name }) {
    this.#log.setAttribute("aria-live", "polite");
    this.#log.append((this.#latest = this.#bubble(role, text, name)));
    if (this.#offers.matches(":focus-within")) this.focus();
    this.#offers.replaceChildren(); // they were the form's
    this.#scroll();
  }

  last = () => this.#log.lastChild;

  /** Draw a reply, after the bubble that it answers. */
  show(reply, after) {
    const { words, chat } = this;
    const { prompt, summary, executed } = reply;
    const fresh = [this.#bubble("assistant", reply.short_message)];
    if (this.#card && !executed && JSON.stringify(summary) !== JSON.stringify(this.#rows)) {
      this.#card.before(extras.summary.oldCard(this.#rows));
    }
    this.#card?.remove();
    this.#card = null;
    if (executed && !this.#log.querySelector(".receipt")) fresh[0] = extras.summary.receipt(reply);
    if (!reply.short_message) fresh.pop(); // the form is silent while a person has the thread
    this.#latest = fresh[0] ?? this.last();
    if (summary && !executed) {
      this.#card = extras.summary.summaryCard(reply, this);
      this.#rows = summary;
      if (prompt) fresh.unshift(this.#card); // a question stays next to its controls
      else fresh.push(this.#card);
    }
    if (after) after.after(...fresh);
    else this.#log.prepend(...fresh);

    const anew = isFinal(reply) && h("div.chips", {}, button("chip", chat.reset, icon("again"), words.another));
    this.#offers.replaceChildren(anew || (prompt ? offers(prompt, this) : ""));
    this.composer.suit(prompt ?? {}, words);
    this.#fill(reply);
    for (const extra of Object.values(extras)) extra.shown?.(reply, this, fresh);
    this.#scroll();
  }

  /** Only a slow reply gets a typing indicator. */
  wait(waiting) {
    clearTimeout(this.#slow);
    this.#typing.hidden = true;
    if (!waiting) return;
    this.#slow = setTimeout(() => {
      this.#typing.hidden = false;
      this.#scroll();
    }, 400);
  }

  /** A line above the text box, with `[label, action]` for each button. With no text, it goes away. */
  notify(text, ...actions) {
    if (this.#notice.matches(":focus-within")) this.focus();
    const buttons = actions.map(([label, action]) => button("chip", action, label));
    this.#notice.replaceChildren(...(text ? [h("span", {}, text), h("div.chips", {}, buttons)] : []));
  }

  /** On a touch screen, focusing the text box would raise the keyboard over the reply. */
  focus() {
    (onTouchScreen() ? this.#scroller : this.composer.box).focus({ preventScroll: true });
  }

  /** What an open control holds goes with a typed message, so that "ok" neither loses nor submits past it. */
  #unsent() {
    return Object.assign({}, ...[...this.node.querySelectorAll("form")].map((each) => each.unsent?.()));
  }

  #begin() {
    this.node.classList.add("begun");
    this.again.hidden = false;
    named(this.words.restart, this.again);
  }

  #offerRestart() {
    const { words } = this;
    this.notify(words.lose, [words.restart, this.chat.reset], [words.cancel, () => this.notify()]);
    this.#notice.lastChild.lastChild.focus();
  }

  #bubble(role, text, name) {
    // The label tells a screen reader who spoke. The visitor's own words are not read back as news.
    const own = role === "visitor";
    return h(`p.bubble.${role}`, { dir: "auto", "aria-live": own && "off", "data-who": own ? this.words.you : name }, text);
  }

  #fill(reply) {
    const { words } = this;
    const { done = 0, total = 0, filled = [], section, sections } = reply.progress ?? {};
    const stopped = ["ended", "handed_off"].includes(reply.status) || (isFinal(reply) && !reply.executed);
    const count = (section ? `${section} · ` : "") + words.progress.replace("{done}", done).replace("{total}", total);
    this.#count.classList.toggle("below", Boolean(sections));
    this.#count.textContent = reply.executed ? words.sent : total && !stopped ? count : "";
    this.#bar.hidden = !total || stopped;
    this.#bar.style.setProperty("--done", done / total || 0);
    named(count, this.#bar).setAttribute("aria-valuenow", Math.round((100 * done) / total) || 0);

    // Tiles that haven't changed are kept, so that only a new answer draws the eye.
    const tiles = [...this.#answers.children];
    const tile = (row) => tiles.find((each) => each.textContent === row.label + row.text);
    const now = filled.map((row) => tile(row) ?? h("div.answer", {}, pair(row)));
    for (const each of now) each.classList.toggle("new", !tiles.includes(each));
    this.#answers.replaceChildren(...now);
    named(words.answers, this.#tray).hidden = !done || Boolean(reply.summary) || stopped;
    const newest = now.findLast((each) => !tiles.includes(each));
    if (newest) this.#tray.scrollTop = newest.offsetTop + newest.offsetHeight + 6 - this.#tray.clientHeight;
  }

  /** To the end, unless that would push the start of the latest reply out of sight. */
  #scroll() {
    const editor = this.#card?.querySelector(".editor");
    this.#scroller.scrollTop = ((editor?.closest(".row") ?? this.#latest)?.offsetTop ?? 0) - 12;
    this.#pointDown();
  }

  /** Say so while Confirm is below what is in view. */
  #pointDown() {
    const confirm = this.#log.querySelector(".card:last-child .confirm");
    const bottom = (element) => element.getBoundingClientRect().bottom;
    const below = confirm && bottom(confirm) - bottom(this.#scroller) > 12;
    if (!below && this.#more.matches(":focus")) this.#scroller.focus({ preventScroll: true });
    this.#more.hidden = !below;
  }

  /** Less than a screenful, so that no row goes by unseen. */
  #pageDown() {
    this.#scroller.scrollTop += this.#scroller.clientHeight * 0.7;
  }
}
