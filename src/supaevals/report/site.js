// Evals and attempts have one page each, whatever the filters. This carries the filters through those pages in the
// address, so that the way back up keeps them. Every page reads and links correctly without it.
const { filters: own, front } = document.body.dataset;
const asked = own ?? new URLSearchParams(location.search).get("filters") ?? "";

if (/^suite-[a-z0-9._-]+$/.test(asked) && asked !== front) {
  for (const link of document.links) {
    const address = link.getAttribute("href");
    if (/^(eval|attempt|request|sweep)[_-]/.test(address)) {
      link.href = `${address}?filters=${asked}`;
    } else if (!own && link.dataset.view) {
      link.href = `${link.dataset.view}_${asked}.html`;
    } else if (!own && /^experiment[_-]/.test(address)) {
      const wholeSuite = `suite-${link.closest("[data-suite]")?.dataset.suite}`;
      if (asked.startsWith(wholeSuite) && asked !== wholeSuite) {
        link.href = `experiments_${asked}.html#${address.replace(/\.html$/, "")}`;
      }
    }
  }
}

// On a phone, open filters would fill the first screen.
if (matchMedia("(max-width: 600px)").matches) document.querySelector("details.filters")?.removeAttribute("open");
