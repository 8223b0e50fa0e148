// The benchmark's Node baseline: it answers, and pushes to subscribers, fixed text of a given size.

import { WebSocketServer } from "ws";

const text = Buffer.alloc(Number(process.argv[2]), "x");
const subscribers = new Set();
const server = new WebSocketServer({ host: "127.0.0.1", port: 0, perMessageDeflate: false });

server.on("listening", () => console.log(`Listening on ws://127.0.0.1:${server.address().port}/ws`));
server.on("connection", (socket) => {
  socket.on("error", () => {});
  socket.on("close", () => subscribers.delete(socket));
  socket.on("message", (request) => {
    socket.send(text, { binary: false });
    if (request.includes("subscribe")) subscribers.add(socket);
    else for (const subscriber of subscribers) subscriber.send(text, { binary: false });
  });
  socket.send("hello");
});
