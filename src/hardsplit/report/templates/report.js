// Copying, downloading and printing.
{
  const status = document.getElementById("status");
  let timer;

  const announce = (text) => {
    status.textContent = text;
    clearTimeout(timer);
    timer = setTimeout(() => (status.textContent = ""), 2500);
  };

  const copy = async (text, button) => {
    try {
      await navigator.clipboard.writeText(text);
      announce("Copied.");
    } catch {
      // A page that is served over plain HTTP has no navigator.clipboard.
      const area = Object.assign(document.createElement("textarea"), { value: text });
      button.after(area);
      area.select();
      announce(document.execCommand("copy") ? "Copied." : "The browser did not allow copying.");
      area.remove();
      button.focus();
    }
  };

  const download = ({ csv, title }) => {
    // The byte order mark tells Excel that the file is UTF-8.
    const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
    const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80);
    Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };

  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-copy]")) copy(target.parentElement.dataset[target.dataset.copy], target);
    if (target.matches("[data-download]")) download(target.parentElement.dataset);
  });

  let closed = [];
  addEventListener("beforeprint", () => {
    closed = [...document.querySelectorAll("details:not([open])")];
    for (const fold of closed) fold.open = true;
  });
  addEventListener("afterprint", () => {
    for (const fold of closed) fold.open = false;
  });
}
