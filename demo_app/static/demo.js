let unfinished = false; // whether the chat holds answers that haven't been sent

// After each reply, show the row that the conversation wrote, if it has written one.
document.addEventListener("intake:step", async ({ detail: reply }) => {
  unfinished = reply.progress?.done > 0 && !["executed", "cancelled", "handed_off", "ended"].includes(reply.status);
  const row = document.getElementById("row");
  if (!reply.executed) return row.replaceChildren();
  const body = new URLSearchParams({ intake: reply.intake, key: reply.idempotency_key });
  const response = await fetch(row.dataset.src, { method: "POST", body });
  if (response.ok) row.innerHTML = await response.text(); // the demo's own template, which escapes each value
});

document.getElementById("open-popup")?.addEventListener("click", () => document.getElementById("popup").open());

for (const suggestion of document.querySelectorAll(".tries button")) {
  suggestion.addEventListener("click", () => {
    const chat = document.querySelector("intake-chat");
    if (!unfinished) chat.reset(); // otherwise the chat asks before it switches to another form
    chat.send(suggestion.textContent);
    chat.scrollIntoView({ block: "nearest" });
    chat.open();
  });
}
