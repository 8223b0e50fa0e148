// The console's address as a QR code, where the daemon listens on the network.

import { fetchFromDaemon } from "./daemon.js";
import { byId, setChildren, svg } from "./dom.js";

/** Scanners need this many light squares around a code. */
const MARGIN = 4;

/**
 * @param {HTMLElement} panel It holds `#qr`, and is hidden while there is no code.
 * @returns {Promise<boolean>} Whether there is a code.
 */
export async function drawPhoneLink(panel) {
  const response = await fetchFromDaemon("/phone-link").catch(() => undefined);
  /** @type {{ url: string, rows: string[] } | null} */
  const link = response ? await response.json() : null;
  panel.hidden = !link;
  if (!link) return false;
  const size = link.rows.length + 2 * MARGIN;
  let path = "";
  for (const [y, row] of link.rows.entries()) {
    for (const [x, square] of [...row].entries()) {
      if (square === "#") path += `M${x + MARGIN} ${y + MARGIN}h1v1h-1z`;
    }
  }
  const attributes = {
    viewBox: `0 0 ${size} ${size}`,
    role: "img",
    "aria-label": "QR code",
    "shape-rendering": "crispEdges",
  };
  setChildren(byId("qr"), svg("svg", attributes, svg("path", { d: path })));
  return true;
}
