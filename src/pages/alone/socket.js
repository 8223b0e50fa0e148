// A stand-in for WebSocket that talks to the hub in this page. It has only what the client uses.

/** @import { Hub } from "./hub.js" */

/** @type {(hub: Hub) => new () => object} */
export const socketClassFor = (hub) =>
  class {
    /** @type {((event: { data: string }) => void) | undefined} */
    onmessage;
    // As on a real socket, a message never arrives inside the call that caused it.
    #client = hub.connect((data) => queueMicrotask(() => this.onmessage?.({ data })));

    /** @param {string} text */
    send(text) {
      hub.send(this.#client, text);
    }

    close() {
      hub.disconnect(this.#client);
    }
  };
