import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A reply stops after the event that carries this character, until it is released. */
export const HOLD_MARK = '¶';

type Takes = (path: string, body: string, response: ServerResponse) => boolean;

/** Stands before aimock, which cannot hold a stream open. What `takes` answers, aimock only hears. */
export async function openGate(upstream: string, takes: Takes) {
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

  function forward({ method, headers, url: path }: IncomingMessage, body: string, response: ServerResponse) {
    const { hostname, port } = new URL(upstream);
    const isTaken = takes(path, body, response);
    const fail = () => isTaken || response.destroy();
    request({ hostname, port, path, method, headers }, (reply) =>
      isTaken ? reply.on('error', fail).resume() : relay(reply, response).catch(fail),
    )
      .on('error', fail)
      .end(body);
  }

  const server = createServer((incoming, response) =>
    text(incoming).then(
      (body) => forward(incoming, body, response),
      () => response.destroy(),
    ),
  );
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
