// One conversation with the server: who we are, and getting each request through exactly once.

const HOUR = 3600e3;
const PAUSES = [0.5, 1.5, 4]; // seconds before each automatic retry

const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, 0)).join("");

/** Tells texts apart without keeping them: a prefill holds answers, which the browser must not store. */
const fingerprint = (text) =>
  [...text].reduce((hash, letter) => BigInt.asUintN(64, (hash ^ BigInt(letter.codePointAt(0))) * 0x100000001b3n), 1n);

const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

/** A browser may refuse storage. The chat then lasts as long as the page does. */
function withStorage(use) {
  try {
    return use(localStorage, sessionStorage);
  } catch {
    return null;
  }
}

class Thread {
  /** `about` goes with every request: the locale, the prefill and the context. So does a signed `link`. */
  constructor(url, key, about, link) {
    Object.assign(this, { url, key, link });
    this.about = { ...about, timezone: Intl.DateTimeFormat().resolvedOptions().timeZone };
    // A tab goes on with its own conversation, and a new tab with the browser's latest.
    const [own, latest] = withStorage((browser, tab) => [tab, browser].map((each) => JSON.parse(each.getItem(key)))) ?? [];
    this.owner = own && own.id !== latest?.id ? own : latest;
    if (this.owner?.until > Date.now()) withStorage((_, tab) => tab.setItem(key, JSON.stringify(this.owner)));
    else this.forget();
  }

  /** What shows the server who we are. */
  get headers() {
    return { ...(this.owner && { "X-Intake-Token": this.owner.token }), ...(this.link && { "X-Intake-Link": this.link }) };
  }

  /** Only an id and a token are stored, and only once the visitor has sent something. */
  keep(hours = 7 * 24, id = randomId()) {
    this.owner ??= { id, token: randomId() };
    this.owner.until = Date.now() + hours * HOUR;
    withStorage((...both) => both.forEach((storage) => storage.setItem(this.key, JSON.stringify(this.owner))));
  }

  forget() {
    withStorage((browser, tab) => {
      tab.removeItem(this.key);
      if (JSON.parse(browser.getItem(this.key))?.id === this.owner?.id) browser.removeItem(this.key);
    });
    this.owner = null;
  }

  /** What is unsent as the page goes is left in the tab, until it is taken back after a reload. */
  leaveDraft(text, kind = "draft") {
    if (text) withStorage((_, tab) => tab.setItem(`${this.key} ${kind}`, text));
  }

  takeDraft(kind = "draft") {
    return withStorage((_, tab) => {
      const text = tab.getItem(`${this.key} ${kind}`);
      tab.removeItem(`${this.key} ${kind}`);
      return text;
    });
  }

  /** The reply to `input`. Throws `{error, message, passing}`; `passing` if it is worth sending again. */
  async step(input, onTrouble) {
    for (let failures = 0; ; ) {
      try {
        const reply = await this.#post(input);
        if (reply.status !== "submitting") return await this.#equip(reply);
        await sleep(1);
      } catch (failure) {
        if (failure.error === "unknown_timezone") delete this.about.timezone;
        else if (failure.passing && failures < PAUSES.length && !this.abandoned) {
          onTrouble();
          await sleep(Math.max(PAUSES[failures++], failure.wait || 0));
        } else throw failure;
      }
    }
  }

  /** A question can be answered by typing if its control doesn't arrive. A summary must be seen, so it waits. */
  async #equip(reply) {
    await fetchExtrasFor(reply);
    if (reply.summary && !extras.summary) throw { error: "network", message: "The summary didn't load.", passing: true };
    return reply;
  }

  async #post(input) {
    let response, body;
    try {
      response = await fetch(this.url, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...this.headers },
        body: JSON.stringify({ ...this.about, ...input, thread_id: this.owner?.id }),
        signal: AbortSignal.timeout(45e3),
      });
      body = await response.json();
      if (response.ok) return body;
    } catch {
      body = { error: "network", message: `There was no usable reply from ${this.url}.` };
      // A browser hides why it blocked a request, so the likeliest reason is given, and once.
      if (!response && this.url.origin !== origin && !this.warned) {
        this.warned = true;
        console.error(`intake-chat: ${body.message} Is ${origin} in that app's INTAKE_ALLOWED_ORIGINS?`);
      }
    }
    const passing = !response || response.ok || response.status >= 500 || body.error === "rate_limited";
    throw { ...body, passing, wait: Number(response?.headers.get("Retry-After")) };
  }
}
