const PAGE = 15;
const form = document.getElementById("filters");
const more = document.getElementById("more");
const examples = [...document.querySelectorAll(".example")];
let limit = PAGE;

function show() {
  const wanted = [...new FormData(form)].filter(([, value]) => value);
  let matches = 0;
  for (const example of examples) {
    const fits = wanted.every(([key, value]) => example.dataset[key] === value);
    matches += fits;
    example.hidden = !fits || matches > limit;
  }
  form.querySelector("output").value = `${Math.min(matches, limit)} of ${matches}`;
  more.hidden = matches <= limit;
}

form.addEventListener("change", () => { limit = PAGE; show(); });
more.addEventListener("click", () => { limit += 4 * PAGE; show(); });
show();
