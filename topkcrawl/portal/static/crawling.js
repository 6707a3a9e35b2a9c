// Keeps the results of schedules current. Runs belong to no area, so the live stream tells of none.
import { fetchMain, redraw } from "./redraw.js";

const RENEW_MS = 3000;
const LOST = "The connection is lost, so this page may be out of date. Trying again…";
const GONE = "This page no longer updates. Reload it to see why.";

async function renew() {
  const notice = document.querySelector("#connection");
  try {
    if (!document.hidden) {
      const fresh = await fetchMain(location.href);
      if (!fresh) return (notice.textContent = GONE);
      redraw(fresh); // which empties the notice too
    }
  } catch {
    notice.textContent = LOST;
  }
  setTimeout(renew, RENEW_MS);
}

setTimeout(renew, RENEW_MS);
