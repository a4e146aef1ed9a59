// Days, and the times of one of them. Pressing a day asks the server for its times, so they are always fresh.

export default ({ h, icon, button, named, ICONS }) => {
  ICONS.earlier_days = "m15 6-6 6 6 6";
  ICONS.later_days = "m9 6 6 6-6 6";

  function days(field, pick) {
    const arrow = (name, day = field[name]) => day && named(day.label, button("icon", () => pick(day), icon(name)));
    const chip = (day) => {
      const element = button("chip.day", () => pick(day), day.label);
      element.setAttribute("aria-pressed", day.value === field.day);
      return element;
    };
    const row = [arrow("earlier_days"), field.days.map(chip), arrow("later_days")];
    return named(field.label, h("div.days", { role: "group" }, ...row));
  }

  return {
    offers(prompt, view, answer, skip) {
      const day = prompt.days.find((each) => each.value === prompt.day)?.label;
      const offered = prompt.options.map((option) => option.value);
      const pick = ({ value, label }) => answer(value, label);
      const chip = ({ value, label, group }) => {
        const whole = [day, label, group].filter(Boolean).join(", ");
        return named(whole, button(offered.includes(value) ? "chip.time.offered" : "chip.time", () => answer(value, whole), label));
      };
      const groups = [...new Set(prompt.times.map((time) => time.group))].sort().map((group) => [
        group && h("p.caption", { "aria-hidden": "true" }, group),
        h("div.times", {}, prompt.times.filter((time) => time.group === group).map(chip)),
      ]);
      const more = prompt.more_times && button("chip.quiet", () => pick(prompt.more_times), prompt.more_times.label);
      const parts = [days(prompt, pick), ...groups, prompt.zone && h("p.caption", {}, prompt.zone)];
      const rest = (more || skip) && h("div.chips", {}, more, skip);
      return named(prompt.question, h("div.appointment", { role: "group" }, ...parts, rest));
    },

    // On the summary, a day is chosen here, and its times come with the reply.
    control(field) {
      let chosen = field;
      const node = days(field, (day) => {
        chosen = day;
        node.closest("form").requestSubmit();
      });
      return { node, read: () => [chosen.value ?? null, chosen.label] };
    },
  };
};
