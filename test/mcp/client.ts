import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { onTestFinished } from 'vitest';
import type { Fleet } from '../rig/fleet.ts';

/** Discovery takes a script named `claude` for an agent. This one only lends its server's stdio to a socket. */
const HOST = `
const [socket, ...server] = process.argv.slice(2);
const line = require('node:net').connect(socket, () => {
  require('node:child_process').spawn(process.execPath, server, { stdio: [line, line, 'inherit'] });
});`;

const serverArgs = (fleet: Fleet) => [join(fleet.dist, 'readback.js'), 'mcp'];

/** The SDK's client, on a server that runs under no agent. */
export function connect(fleet: Fleet) {
  return clientOn(
    new StdioClientTransport({ command: process.execPath, args: serverArgs(fleet), env: fleet.env }),
  );
}

/** The same on a server that an agent of this name started. Its screen is blank, so its mail is never typed. */
export async function connectAs(fleet: Fleet, name: string) {
  const [host, socket] = [join(fleet.dir, 'claude'), join(fleet.dir, `${name}.sock`)];
  await writeFile(host, HOST);
  const listener = createServer().listen(socket);
  const connected = once(listener, 'connection');
  await fleet.open(name, [process.execPath, host, socket, ...serverArgs(fleet)]);
  const [line] = await connected;
  listener.close();
  // The framing is the same in both directions, and only the server's transport takes streams.
  return clientOn(new StdioServerTransport(line, line));
}

async function clientOn(transport: Transport) {
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function call(name: string, input: Record<string, unknown> = {}) {
    const { content, structuredContent, isError = false } = await client.callTool({ name, arguments: input });
    return { isError, text: content[0].text, data: structuredContent };
  }
  return { client, call };
}
