// Redraws the page until the bots have made the checks that it says are due.
import { fetchMain, main, redraw } from "./redraw.js";

const ASK_EVERY_MS = 1500;

while (main.querySelector(".checking")) {
  await new Promise((wake) => setTimeout(wake, ASK_EVERY_MS));
  if (document.hidden) continue;
  const fresh = await fetchMain(location.href).catch(() => undefined); // try again after a fault
  if (fresh === null) break;
  if (fresh) redraw(fresh);
}
