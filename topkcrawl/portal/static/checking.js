// Redraws the page until the bots have made the checks that it says are due.
import { fetchMain, main, redraw } from "./redraw.js";

const ASK_EVERY_MS = 1500;

/** In the operator's table no row may move, and no site may change before it is approved. */
function renewStates(fresh) {
  for (const checking of main.querySelectorAll(".checking")) {
    const state = checking.closest(".state");
    const news = fresh.querySelector(`#${state.id}`);
    if (!news) Object.assign(checking, { className: "", textContent: "Checked. It has left this group." });
    else if (!news.querySelector(".checking")) state.replaceWith(news);
  }
}

while (main.querySelector(".checking")) {
  await new Promise((wake) => setTimeout(wake, ASK_EVERY_MS));
  if (document.hidden) continue;
  const fresh = await fetchMain(location.href).catch(() => undefined); // try again after a fault
  if (fresh === null) break;
  if (fresh && main.querySelector(".managed")) renewStates(fresh);
  else if (fresh) redraw(fresh);
}
