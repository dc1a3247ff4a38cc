import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A reply stops after the event that carries this character, until it is released. */
export const HOLD_MARK = '¶';

/** Stands before the mock model, which can time a stream but cannot hold one open. */
export async function openGate(upstream: string) {
  const held = new Set<() => void>();
  let cuts = 0;

  async function hold(response: ServerResponse) {
    let release: () => void;
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    held.add(release);
    response.once('close', () => {
      if (held.delete(release)) cuts += 1;
      release();
    });
    await released;
  }

  async function relay(reply: IncomingMessage, response: ServerResponse) {
    response.writeHead(reply.statusCode, reply.headers);
    let mayHold = true;
    for await (const chunk of reply.setEncoding('utf8')) {
      for (const event of chunk.split(/(?<=\n\n)/)) {
        response.write(event);
        if (!mayHold || !event.includes(HOLD_MARK)) continue;
        mayHold = false;
        await hold(response);
      }
    }
    response.end();
  }

  const server = createServer((incoming, response) => {
    const { hostname, port } = new URL(upstream);
    const { method, headers, url: path } = incoming;
    const outgoing = request({ hostname, port, path, method, headers }, (reply) =>
      relay(reply, response).catch(() => response.destroy()),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    isHolding: () => held.size > 0,
    /** How many held replies the agent hung up on. */
    cuts: () => cuts,
    release() {
      for (const release of held) release();
      held.clear();
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
