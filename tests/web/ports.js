// Ports for daemons, which test files that run side by side never share.
//
// Port 0 would not do. While a test has its daemon stopped, the system could give that port to another test's daemon.
// The first test's page would then connect to the wrong daemon, and its own could not start again.

import { once } from "node:events";
import { createServer } from "node:net";

/** Below the ports that Linux, macOS and Windows hand out by themselves. */
const FIRST_PORT = 20_000;
const LAST_PORT = 30_000;

let nextPort = FIRST_PORT;

/** Gives undefined if the port is taken. The server does not keep the process alive. */
async function tryToListen(port) {
  const server = createServer().unref();
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
    return server;
  } catch (error) {
    if (error.code === "EADDRINUSE") return undefined;
    throw error;
  }
}

/** Ports go in pairs. This process listens on the first as a lock until it exits, and the second is for the caller. */
export async function reservePort() {
  while (nextPort < LAST_PORT) {
    const lockPort = nextPort;
    const port = lockPort + 1;
    nextPort += 2;
    const lock = await tryToListen(lockPort);
    if (!lock) continue;
    const probe = await tryToListen(port);
    if (!probe) continue;
    await once(probe.close(), "close");
    return port;
  }
  throw new Error(`No port from ${FIRST_PORT} to ${LAST_PORT} is free.`);
}
