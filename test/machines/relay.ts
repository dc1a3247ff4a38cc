import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

type Mode = 'up' | 'down' | 'silent';

/** A loopback relay to `port`, which a test can cut as a network would. */
export async function startRelay(port: number) {
  const sockets = new Set<Socket>();
  let mode: Mode = 'up';
  let byteLimit = Infinity;
  let connections = 0;

  function set(next: Mode) {
    mode = next;
    byteLimit = Infinity;
    if (mode !== 'up') for (const socket of sockets) socket.destroy();
  }
  function keep(socket: Socket) {
    sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  }

  const server = createServer((near) => {
    connections += 1;
    keep(near);
    if (mode === 'down') near.destroy();
    if (mode !== 'up') return;
    const far = keep(connect(port, '127.0.0.1'));
    near.on('data', () => near.bytesRead > byteLimit && set('down')).on('close', () => far.destroy());
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    set('down');
    server.close();
  });

  return {
    port: (server.address() as AddressInfo).port,
    set,
    /** Goes down once one connection has carried this much towards the host. */
    cutAfter(bytes: number) {
      byteLimit = bytes;
    },
    connections: () => connections,
  };
}
