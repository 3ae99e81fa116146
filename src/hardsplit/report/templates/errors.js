// The list of errors. Its filters are the address's query, so that Back and links keep them.
// A facet is [dataset, config, condition, label, kind], and a name is [facet, text, count, ...quotes].
// A quote is [text, gold, predicted, focus, the quote before], with offsets in code points.
{
  const KEYS = ["dataset", "config", "condition", "label", "kind"];
  const PAGE = 20;
  const { facets, names } = JSON.parse(document.getElementById("error-data").textContent);
  const [form, count, list, more] = ["filters", "count", "names", "more"].map((id) => document.getElementById(id));
  const fields = [...form.elements];
  const labels = [...new Set(facets.map((facet) => facet[3]))].sort();
  const number = (value) => value.toLocaleString("en");
  const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
  const isChange = facets.some((facet) => ["fixed", "broken"].includes(facet[4]));
  const sum = (rows) => rows.reduce((so, row) => so + row[2], 0);
  const total = (rows) => counted(sum(rows), isChange ? "change" : "error");
  names.sort((one, other) => other[2] - one[2]);

  // Children are nodes or plain text, so nothing from the corpus is ever parsed as HTML.
  const element = (tag, className, ...children) => {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  };

  // Mentions that overlap go into layers, and each layer shows the text once more.
  const marked = (text, spans, focus) => {
    const letters = [...text];
    const piece = (start, end) => letters.slice(start, end).join("");
    const layers = [[]];
    for (const span of [...spans].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
      const free = layers.find((layer) => !layer.length || layer.at(-1)[1] <= span[0]);
      free ? free.push(span) : layers.push([span]);
    }
    return layers.map((layer) => {
      const line = element("div");
      line.dir = "auto";
      let done = 0;
      for (const [start, end, label] of layer) {
        const isFocus = !focus || (start < focus[1] && focus[0] < end);
        const mark = element("mark", isFocus ? "focus" : "", piece(start, end), element("small", "", label));
        mark.style.setProperty("--hue", (210 + 137 * labels.indexOf(label)) % 360);
        line.append(piece(done, start), mark);
        done = end;
      }
      line.append(piece(done));
      return line;
    });
  };

  const quote = ([text, gold, predicted, focus, before]) => {
    const line = (title, ...parts) => [element("dt", "", title), element("dd", "", ...marked(...parts))];
    const [right, found] = [line("Gold", text, gold, focus), line(isChange ? "New" : "Predicted", text, predicted, focus)];
    const earlier = before ? line(isChange ? "Old" : "Before", before[0], before[2], before[3]) : [];
    return element("dl", "", ...(isChange ? [...right, ...earlier] : [...earlier, ...right]), ...found);
  };

  const card = ([facet, text, times, ...quotes]) => {
    const tags = facets[facet].filter((_, index) => form.elements[KEYS[index]]).join(" · ");
    const header = element("header", "", element("b", "", text), ` ${number(times)}× `, element("span", "note", tags));
    const made = element("article", "example", header, ...quotes.slice(0, 1).map(quote));
    let shown = 1;
    const button = element("button");
    const update = () => (button.textContent = `Show more sentences (${number(quotes.length - shown)} left)`);
    button.onclick = () => {
      button.before(...quotes.slice(shown, (shown += PAGE)).map(quote));
      if (shown < quotes.length) return update();
      made.tabIndex = -1;
      made.focus({ preventScroll: true });
      button.remove();
    };
    update();
    if (quotes.length > 1) made.append(button);
    if (quotes.length < times) {
      const text = `This page quotes ${number(quotes.length)} of these. examples.json has them all.`;
      made.append(element("p", "note", text));
    }
    return made;
  };

  const matching = (query) => {
    const fits = facets.map((facet) => KEYS.every((key, index) => !query.get(key) || query.get(key) === facet[index]));
    const part = (query.get("name") ?? "").trim().toLowerCase();
    return names.filter(([facet, text]) => fits[facet] && (!part || text.toLowerCase().includes(part)));
  };

  let found = [];
  const extend = () => {
    list.append(...found.slice(list.children.length, list.children.length + PAGE).map(card));
    const shown = list.children.length;
    const part = shown < found.length ? `The first ${number(shown)} are shown.` : "";
    count.textContent = found.length
      ? `${number(sum(found))} of ${total(names)}, in ${counted(found.length, "group")} by name. ${part}`
      : "Nothing matches these filters.";
    more.hidden = shown >= found.length;
  };

  const chosen = () => new URLSearchParams(new FormData(form));
  let listed;
  const show = () => {
    if (listed === `${chosen()}`) return;
    listed = `${chosen()}`;
    found = matching(chosen());
    list.replaceChildren();
    extend();
  };

  const restore = () => {
    const query = new URLSearchParams(location.search);
    for (const field of fields) {
      field.value = query.get(field.name) ?? "";
      if (field.selectedIndex < 0) field.value = "";
    }
    show();
  };

  const address = (query) => {
    const url = new URL(location.href);
    for (const { name } of fields) {
      query.get(name) ? url.searchParams.set(name, query.get(name)) : url.searchParams.delete(name);
    }
    url.hash = "errors";
    return url;
  };

  // One search is one step of the history, however many letters it has.
  let isTyping = false;
  form.addEventListener("input", ({ target }) => {
    const isName = target.name === "name";
    show();
    history[isName && isTyping ? "replaceState" : "pushState"](null, "", address(chosen()));
    isTyping = isName;
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    const first = list.children.length;
    extend();
    Object.assign(list.children[first], { tabIndex: -1 }).focus();
  });
  addEventListener("popstate", () => {
    isTyping = false;
    restore();
  });
  restore();

  for (const place of document.querySelectorAll(".quotes")) {
    const query = new URLSearchParams(place.dataset.filters);
    const rows = matching(query);
    if (!rows.length) continue;
    const link = Object.assign(element("a", "", `See the list of ${total(rows)}`), { href: address(query) });
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      history.pushState(null, "", link.href);
      isTyping = false;
      restore();
      document.getElementById("errors").scrollIntoView();
      fields[0].focus({ preventScroll: true });
    };
    place.append(...rows.slice(0, 3).map(card), element("p", "", link));
    place.hidden = false;
  }
}
