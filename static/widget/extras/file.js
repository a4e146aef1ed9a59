// Attaching files: by button, drop, paste or camera. Each is uploaded at once, and the answer is their ids.

export default ({ h, icon, button, named, form, onTouchScreen, ICONS }) => {
  ICONS.file = "M7 3h7l4 4v14H7zM14 3v4h4";
  ICONS.camera = "M4 8h3l2-3h6l2 3h3v11H4zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6";
  const THUMBNAIL = 96; // pixels, for a screen with two to a point
  const pictures = new Map(); // by file id
  const drafts = new WeakMap(); // for each widget: the files under a question that it has yet to answer
  const takers = new WeakMap(); // for each picker's node: what takes a dropped or pasted file

  const fill = (sentence, name) => sentence.replace("{name}", () => name);

  function address(thread, path, query) {
    const url = new URL(`files${path}`, thread.url);
    url.search = new URLSearchParams({ ...query, thread_id: thread.owner.id });
    return url;
  }

  // On a canvas, since a host's Content-Security-Policy may allow no picture from a blob or another origin.
  const decode = (blob) => createImageBitmap(blob, { resizeWidth: THUMBNAIL, resizeQuality: "high" }).catch(() => null);

  function thumbnail(file, view) {
    const node = h("span.thumbnail", { "aria-hidden": "true" }, icon("file"));
    const thread = view.chat.thread();
    if (!file.id || !file.type.startsWith("image/") || !thread.owner) return node;
    if (!pictures.has(file.id)) {
      const fetched = fetch(address(thread, `/${file.id}`), { headers: thread.headers });
      pictures.set(file.id, fetched.then((response) => response.blob()).then(decode, () => null));
    }
    pictures.get(file.id).then((picture) => {
      if (!picture) return;
      const canvas = h("canvas", { width: picture.width, height: picture.height });
      canvas.getContext("2d").drawImage(picture, 0, 0);
      node.replaceChildren(canvas);
    });
    return node;
  }

  /** Resolves with the server's reply, or with nothing if none came. Only this older API reports progress. */
  function upload(entry, content, slot, thread) {
    thread.keep();
    const request = (entry.request = new XMLHttpRequest());
    request.open("POST", address(thread, "", { slot, locale: thread.about.locale ?? "" }));
    request.responseType = "json";
    request.setRequestHeader("Content-Type", "application/octet-stream");
    for (const header of Object.entries(thread.headers)) request.setRequestHeader(...header);
    request.setRequestHeader("X-File-Name", encodeURIComponent(content.name.replace(/\p{Cs}/gu, "")));
    request.upload.onprogress = ({ loaded, total }) => (entry.bar.value = loaded / total || 0);
    return new Promise((done) => {
      request.onloadend = () => done(request.response);
      request.send(content);
    });
  }

  /** `draft.files` is the list, which outlives the picker if the same question is drawn again. */
  function picker(field, view, draft = { files: [...(field.value ?? [])] }) {
    const { accept, max, max_size, words: says } = field.files;
    const list = h("ul.files");
    const status = h("div.file-status", { "aria-live": "polite" });
    const chooser = (label, picture, attributes) => {
      const input = h("input", { type: "file", ...attributes });
      input.onchange = () => {
        take([...input.files]);
        input.value = ""; // so that the same file can be chosen again
      };
      return h("label.chip.chooser", {}, input, icon(picture), label);
    };
    const choose = chooser(says.choose, "add", { accept: accept.join() || null, multiple: max > 1 });
    const takesPhotos = !accept.length || accept.some((each) => /^image\/(\*|jpeg)|^\.jpe?g/.test(each));
    const camera = takesPhotos && onTouchScreen() && chooser(says.camera, "camera", { accept: "image/*", capture: "environment" });
    const hint = h("p.file-hint", {}, says.limits, !onTouchScreen() && ` ${says.drop}`);
    const node = named(field.label, h("div.picker", { role: "group" }, list, h("div.chips", {}, choose, camera), hint, status));
    const busy = () => draft.files.some((file) => !file.id);

    // Rows are kept, so that the focus stays put when another file finishes.
    const rows = new Map();
    function row(file) {
      const remover = named(fill(says.remove, file.name), button("icon", () => remove(file), icon("close")));
      return h("li.file", {}, thumbnail(file, view), h("div", {}, h("bdi", {}, file.name), file.bar), remover);
    }

    draft.draw = (finished) => {
      for (const [file, element] of rows) if (!draft.files.includes(file)) element.remove();
      for (const file of draft.files) if (!rows.has(file)) list.append(rows.set(file, row(file)).get(file));
      if (finished?.id) rows.get(finished)?.firstChild.replaceWith(thumbnail(finished, view));
      choose.firstChild.setCustomValidity(busy() ? says.unfinished : ""); // which holds back Done and Save
      if (node.isConnected) node.closest("form").scrollIntoView({ block: "nearest" });
    };
    draft.say = (text, kind = "problem") => {
      status.append(h(`p.${kind}`, {}, text));
      draft.draw();
    };

    function remove(file) {
      draft.files = draft.files.filter((each) => each !== file);
      file.request?.abort();
      status.replaceChildren();
      if (rows.get(file)?.matches(":focus-within")) choose.firstChild.focus();
      draft.draw();
    }

    function take(chosen) {
      status.replaceChildren();
      for (const content of chosen) {
        if (content.size > max_size) draft.say(fill(says.too_large, content.name));
        else if (max > 1 && draft.files.length >= max) return draft.say(says.too_many);
        else if (max === 1 && chosen.length > 1) return draft.say(says.too_many);
        else send(content);
      }
    }

    async function send(content) {
      const entry = { name: content.name, bar: named(content.name, h("progress", { value: 0 })) };
      draft.files.push(entry);
      draft.draw();
      const reply = await upload(entry, content, field.slot, view.chat.thread());
      if (!draft.files.includes(entry)) return; // it was removed meanwhile
      entry.bar.remove();
      const file = reply?.file;
      // Where only one file fits, a new one takes the place of the old, but not before it has arrived.
      const replaced = (each) => each !== entry && each.id && (max === 1 || each.id === file.id);
      draft.files = draft.files.filter((each) => (file ? !replaced(each) : each !== entry));
      if (!file) return draft.say(reply?.for_visitor ? reply.message : fill(says.failed, content.name));
      Object.assign(entry, file, { bar: null });
      if (file.type.startsWith("image/")) pictures.set(file.id, decode(content));
      draft.draw(entry);
      draft.say(fill(says.attached, file.name), "unseen");
    }

    const read = () => {
      const files = draft.files.filter((file) => file.id);
      return [files.length ? files.map((file) => file.id) : null, files.map((file) => file.name).join(", ")];
    };
    takers.set(node, take);
    listen(view.node);
    draft.draw();
    return { node, read, busy, input: choose.firstChild };
  }

  /** The whole panel takes a drop or a paste, for the picker that is on show. */
  function listen(panel) {
    const taker = (data) => data.types.includes("Files") && takers.get(panel.querySelector(".picker"));
    panel.ondragover = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault(); // even with no picker, or the browser would leave the page for the file
      event.dataTransfer.dropEffect = taker(event.dataTransfer) ? "copy" : "none";
      panel.classList.add("dropping");
    };
    panel.ondragleave = () => panel.classList.remove("dropping");
    panel.ondrop = panel.onpaste = (event) => {
      panel.ondragleave();
      const data = event.dataTransfer ?? event.clipboardData;
      const take = taker(data);
      if (!take) return;
      event.preventDefault();
      take([...data.files]);
    };
  }

  /** The files under this question so far. Those that have been uploaded outlive a reload, unless they are secret. */
  function draftFor(prompt, view) {
    const thread = view.chat.thread();
    const key = JSON.stringify([prompt.slot, prompt.value]);
    if (drafts.get(view)?.key === key) return drafts.get(view);
    const left = JSON.parse(thread.takeDraft("files"));
    const isOurs = left?.key === key && left.thread === thread.owner?.id;
    const draft = { key, files: isOurs ? left.files : [...(prompt.value ?? [])] };
    addEventListener("pagehide", ({ persisted }) => {
      if (persisted || prompt.sensitive || drafts.get(view) !== draft) return;
      const files = draft.files.filter((file) => file.id).map(({ id, name, type }) => ({ id, name, type }));
      if (files.length) thread.leaveDraft(JSON.stringify({ key, thread: thread.owner.id, files }), "files");
    });
    return drafts.set(view, draft).get(view);
  }

  return {
    control: picker,

    offers(prompt, view, answer, skip) {
      const { node, read, busy, input } = picker(prompt, view, draftFor(prompt, view));
      const submit = () => {
        const [ids, names] = read();
        if (ids || !prompt.files.min) answer(ids ?? [], names || view.words.skip);
        else if (prompt.value && !prompt.required) answer(null, view.words.skip);
        else input.click();
      };
      const element = form("form.attaching", submit, node, h("div.chips", {}, h("button.chip.primary", {}, view.words.done), skip));
      // Files that are attached go with whatever is typed, so that "here they are" doesn't lose them.
      const changed = () => String(read()[0]) !== String(prompt.value?.map((file) => file.id));
      element.unsent = () => read()[0] && !busy() && changed() && { [prompt.slot]: read()[0] };
      return element;
    },

    /** The pictures in a row of the summary, so that the visitor sees what they are confirming. */
    detail(row, view) {
      const shown = (row.value ?? []).filter((file) => file.type.startsWith("image/"));
      return shown.length > 0 && h("span.thumbnails", {}, shown.map((file) => thumbnail(file, view)));
    },

    shown(reply, view) {
      if (reply.prompt?.slot && reply.prompt.control !== "file") drafts.delete(view);
      if (reply.ready_to_confirm) drafts.delete(view);
    },

    cleared(view) {
      const files = drafts.get(view)?.files.splice(0) ?? [];
      for (const file of files) file.request?.abort();
      drafts.delete(view);
    },
  };
};
