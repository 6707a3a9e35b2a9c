// Keeps a widget current without a reload, which would take the focus from its reader.
import { fetchMain, main, redraw } from "./redraw.js";

const RENEW_MS = 120_000;

setInterval(async () => {
  if (main.matches(":hover")) return;
  const fresh = await fetchMain(location.href).catch(() => null); // the next try may work
  if (fresh) redraw(fresh);
}, RENEW_MS);
