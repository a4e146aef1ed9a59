// Controls and features that most replies don't need. Each is a module in extras/, fetched when one does.

const HOME = (document.currentScript ?? document.querySelector('script[src*="widget.js"]'))?.src;
const extras = {}; // those that have arrived, by name
const fetching = {};
let fetchFailures = 0;

// A constructed sheet needs no request, and no exception in the host's Content-Security-Policy.
const sheet = new CSSStyleSheet();
let styles = "";
const addStyles = (more) => sheet.replaceSync((styles += more));
addStyles(STYLES);

/** Resolves when the extra has arrived, or has failed to. After a failure, the next call tries again. */
function fetchExtra(name) {
  const arrive = async () => {
    // A browser remembers that an address failed to import, so each try has another.
    const module = await import(new URL(`widget/${name}.js?v=${EXTRAS[name]}&try=${fetchFailures}`, HOME));
    addStyles(module.styles);
    extras[name] = module.default({ h, icon, button, named, form, pair, control, hints, extras, randomId, onTouchScreen, isFinal, ICONS, MASK });
  };
  const fail = (error) => {
    console.error(`intake-chat: ${error.message}`);
    fetchFailures++;
    delete fetching[name];
  };
  return Promise.race([(fetching[name] ??= arrive().catch(fail)), sleep(15)]);
}

/** An extra is named after the control that it draws, or after the field of a reply that calls for it. */
function fetchExtrasFor(reply) {
  const controls = [reply.prompt, ...(reply.summary ?? []).flatMap((row) => [row, ...(row.parts ?? [])])].map((field) => field?.control);
  const needed = Object.keys(EXTRAS).filter((name) => reply[name] || controls.includes(name));
  return Promise.all(needed.map(fetchExtra));
}
