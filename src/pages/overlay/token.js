// Finds out whether the daemon refuses the overlay's token. A browser never says why a WebSocket failed, but HTTP does.

import { address, token } from "../shared/daemon.js";

/** @import { Roshambo } from "../roshambo.js" */

const ASK_EVERY_MS = 2000;
const UNAUTHORIZED = 401;

/** It goes out on stream, so it must not hold the token. */
export const TOKEN_ADVICE = token
  ? "roshambo refuses the token in this address. Correct token=, or save the local file again."
  : "roshambo needs a token. Add token= to this address, or save the local file again.";

/** @returns {Promise<boolean>} False also if the daemon is not there. */
async function isTokenRefused() {
  // A saved file has another origin than the daemon, so the address must be whole.
  const url = new URL("/state", address);
  if (token) url.searchParams.set("token", token);
  const response = await fetch(url, { method: "HEAD" }).catch(() => undefined);
  return response?.status === UNAUTHORIZED;
}

/**
 * Keeps asking while the client is not connected, because the daemon may stop, or start with another token.
 * @param {Roshambo} client
 * @param {(isRefused: boolean) => void} onAnswer
 */
export function watchToken(client, onAnswer) {
  const ask = async () => {
    if (!client.connected) {
      const isRefused = await isTokenRefused();
      if (!client.connected) onAnswer(isRefused);
    }
    setTimeout(ask, ASK_EVERY_MS);
  };
  setTimeout(ask, ASK_EVERY_MS);
}
