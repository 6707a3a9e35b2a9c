// Shows the outcome of a mend once the bot has one. Without this, a link asks again.
const ASK_EVERY_MS = 1500;

async function awaitOutcome() {
  const state = await fetch(`${location.pathname}.json`).then((answer) => answer.json()).catch(() => null);
  if (state && !state.mending) location.reload();
  else setTimeout(awaitOutcome, ASK_EVERY_MS);
}

setTimeout(awaitOutcome, ASK_EVERY_MS);
