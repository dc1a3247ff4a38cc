// Briefs some agents, and reports each one as it takes the brief.
//
//   node examples/brief.js 'mgr-*' 'File your report by six'

import { send, watch } from 'readback';

const [target, text] = process.argv.slice(2);
const waiting = new Set();

for (const { id, to, status, detail } of await send(target, text)) {
  console.log(status === 'delivered' ? `${to} has it` : `waiting: ${detail}`);
  if (status !== 'delivered') waiting.add(id);
}

// What is undelivered is safe in the inbox, so there is nothing to send again: only to watch.
for await (const { receipts } of watch({ signal: AbortSignal.timeout(10 * 60_000) })) {
  for (const { id, to, status } of receipts) {
    if (status === 'delivered' && waiting.delete(id)) console.log(`${to} has it`);
  }
  if (waiting.size === 0) break;
}

process.exitCode = waiting.size === 0 ? 0 : 1;
