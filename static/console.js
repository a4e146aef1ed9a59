// Keeps the inbox and a thread up to date. Every page works without this, by reloading.
// The server draws everything: a part with `data-live` is replaced by the same part of a fresh page.

const news = document.querySelector("[data-news]");
const PAUSE = Number(news.dataset.pause);
const IDLE = 10 * 60e3; // someone who has touched nothing for this long is not said to be online
const STALE = 30e3; // the stamp knows nothing of time passing, nor of a big inbox's older threads
let lastUsed = Date.now();
let lastDrawn = Date.now();
let work = Promise.resolve(); // one request at a time, so that an older page never replaces a newer

const inTurn = (job) => (work = work.then(job).catch(() => connected(false)));
const connected = (is) => (document.getElementById("offline").hidden = is);

async function fetchPage(url, options) {
  const response = await fetch(url, { signal: AbortSignal.timeout(30e3), ...options });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("[data-news]")) throw new Error(response.status); // such as a sign-in page
  return page;
}

/** `data-live` is empty for a part that may always be replaced. One that is typed into gives its state. */
function update(page, own) {
  news.dataset.stamp = page.querySelector("[data-news]").dataset.stamp;
  lastDrawn = Date.now();
  document.title = page.title;
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    const typedInto = part.dataset.live && part.dataset.live === fresh?.dataset.live;
    if (!fresh || (typedInto && !part.contains(own)) || (part.id === "notice" && !own)) continue;
    if (part.getAttribute("role") === "log") append(part.firstElementChild, fresh.firstElementChild);
    else if (part.contains(own) || part.innerHTML !== fresh.innerHTML) replace(part, fresh);
    part.dataset.live = fresh.dataset.live;
  }
}

/** Only what is new is added, so that a screen reader reads only that. */
function append(list, fresh) {
  const items = [...fresh.children];
  const same = [...list.children].every((item, place) => item.isEqualNode(items[place]));
  if (same) list.append(...items.slice(list.children.length));
  else list.replaceChildren(...items);
}

/** Where the focus goes when the control that had it is gone. */
function fallBack() {
  const box = document.querySelector("#standing form") && document.getElementById("reply");
  return box ?? Object.assign(document.querySelector("main"), { tabIndex: -1 });
}

function replace(part, fresh) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  part.replaceChildren(...fresh.childNodes);
  const twin = (each) => (focused.id ? each.id === focused.id : each.href === focused.href && each.text === focused.text);
  if (focused) ([...part.querySelectorAll(focused.tagName)].find(twin) ?? fallBack()).focus({ preventScroll: true });
}

async function look() {
  const present = !document.hidden && Date.now() - lastUsed < IDLE;
  const headers = present ? { "X-Intake-Present": "1" } : {};
  const response = await fetch(news.dataset.news, { headers, signal: AbortSignal.timeout(30e3) });
  const changed = (await response.json()).stamp !== news.dataset.stamp;
  if (changed || Date.now() - lastDrawn > STALE) update(await fetchPage(news.dataset.page));
  connected(true);
}

async function watch() {
  const began = performance.now();
  await inTurn(look);
  // A big inbox is asked less often, so that watching it takes a small share of a worker.
  setTimeout(watch, Math.min(Math.max(PAUSE, 5 * (performance.now() - began)), 15e3));
}

/** Sends a form without leaving the page, so that what is typed in the others stays. */
function send(event) {
  const form = event.target;
  if (!form.matches("[data-stay]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const action = event.submitter?.hasAttribute("formaction") ? event.submitter.formAction : form.action;
  const body = new URLSearchParams(new FormData(form));
  inTurn(async () => {
    const page = await fetchPage(action, { method: "POST", body });
    // They may have begun the next reply while this one was on its way.
    const [box, sent] = [form.elements.text, body.get("text")];
    const more = box?.value.startsWith(sent) ? box.value.slice(sent.length) : box?.value;
    update(page, form);
    const freshBox = document.getElementById("reply");
    if (more && freshBox) freshBox.value += more;
    if (!page.querySelector("#notice .good")) document.getElementById("notice").scrollIntoView({ block: "nearest" });
    connected(true);
  }).then(() => (form.ariaBusy = null));
}

function sendOnEnter(event) {
  if (event.target.id !== "reply" || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (matchMedia("(pointer: coarse)").matches) return; // which has no Shift+Enter
  event.preventDefault();
  event.target.form.requestSubmit();
}

for (const name of ["pointermove", "pointerdown", "keydown"]) addEventListener(name, () => (lastUsed = Date.now()));
addEventListener("submit", send);
addEventListener("keydown", sendOnEnter);
watch();
