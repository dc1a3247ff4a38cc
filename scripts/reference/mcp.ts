import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { createServer } from '../../src/mcp/serve.ts';
import { code, fill, paragraphs, tableOf, templateOf } from './markdown.ts';
import { keyRows, type Schema } from './schema.ts';

/** What a client is told when it connects. */
export async function mcpReference(): Promise<string> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'reference', version: '0' });
  await createServer({}, new AbortController().signal).connect(far);
  await client.connect(near);
  const { tools } = await client.listTools();
  const instructions = client.getInstructions();
  await client.close();

  const sections = tools.map(({ name, description, inputSchema, annotations }) => {
    const rows = keyRows(inputSchema as Schema);
    return paragraphs(
      `### ${code(name)}`,
      `${description}${annotations?.readOnlyHint ? ' It is marked read-only.' : ''}`,
      rows.length > 0 && tableOf(['takes', 'value', 'meaning'], rows),
    );
  });
  return fill(templateOf('mcp'), {
    instructions: () => `> ${instructions}`,
    tools: () => paragraphs(...sections),
  });
}
