// Posts the token of a signed link, and takes it out of the address bar and the tab's history.
(() => {
  const form = document.querySelector("form[data-intake-link]");
  const post = () => {
    if (!location.hash) return;
    form.elements.link.value = location.hash.slice(1);
    form.style.visibility = "hidden";
    history.replaceState(null, "", location.pathname + location.search);
    form.submit();
  };
  post();
  addEventListener("hashchange", post);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
})();
