// Sorts the table where it stands. Without this, a heading's link loads the sorted page.
import { fetchMain, main, redraw } from "./redraw.js";

main.addEventListener("click", async (event) => {
  const link = event.target.closest(".ranked thead a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // The address changes first, so that a live update meanwhile brings this order too.
  history.replaceState(null, "", link.search);
  try {
    const fresh = await fetchMain(location.href);
    if (!fresh) return location.reload();
    const { scrollX, scrollY } = window;
    redraw(fresh);
    scrollTo(scrollX, scrollY);
    main.dispatchEvent(new Event("sorted"));
    document.querySelector("#news").textContent = `Sorted by ${link.textContent}, ${link.parentNode.ariaSort}`;
  } catch (error) {
    if (error.name !== "AbortError") location.reload();
  }
});
