// Keeps readings and the results of schedules current. They belong to no area, so the live stream
// tells of none.
import { GONE, LOST, fetchMain, main, redraw } from "./redraw.js";

const isReading = (part) => part.querySelector("#reading") !== null;
const RENEW_MS = isReading(main) ? 1500 : 3000;

async function renew() {
  const notice = document.querySelector("#connection");
  try {
    if (!document.hidden) {
      const fresh = await fetchMain(location.href);
      if (!fresh) return (notice.textContent = GONE);
      if (isReading(main) && !isReading(fresh)) return location.reload(); // its title changes too
      redraw(fresh); // which empties the notice too
    }
  } catch {
    notice.textContent = LOST;
  }
  setTimeout(renew, RENEW_MS);
}

setTimeout(renew, RENEW_MS);
