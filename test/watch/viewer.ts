import { once } from "node:events";
import { vi } from "vitest";
import WebSocket from "ws";

const WAIT_OPTIONS = { timeout: 45_000, interval: 10 };

/** A plain client of a watch link's socket, which keeps all that it is sent. */
export async function connect(url, { acknowledges = false } = {}) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/socket`);
  const viewer = {
    socket,
    frames: [],
    messages: [],
    closed: new Promise((resolve) => socket.on("close", resolve)),
    send: (...messages) => messages.forEach((message) => void socket.send(JSON.stringify(message))),
    all: (type) => viewer.messages.filter((message) => message.type === type),
    get state() {
      return viewer.all("state").at(-1);
    },
    get notices() {
      return viewer.all("notice").map(({ message }) => message);
    },
    until: (condition) => vi.waitUntil(condition, WAIT_OPTIONS),
    async take() {
      viewer.send({ type: "take" });
      await viewer.until(() => viewer.state?.driver === "you");
    },
    click: (x, y) => viewer.send({ type: "mouse", action: "click", x, y }),
    press: (...keys) => viewer.send(...keys.map((key) => ({ type: "key", key }))),
  };
  socket.on("message", (data, isBinary) => {
    if (!isBinary) return viewer.messages.push(JSON.parse(data));
    viewer.frames.push(data);
    if (acknowledges) viewer.send({ type: "ack" });
  });
  await once(socket, "open");
  return viewer;
}
