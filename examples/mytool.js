#!/usr/bin/env node
// A toy agent to write a profile for. It thinks for two seconds, and asks first if a message has the word "delete".
import { appendFileSync } from 'node:fs';

const conversation = [];
let [draft, state, isPasting] = ['', 'idle', false];

function draw() {
  const rule = '─'.repeat(process.stdout.columns);
  const footer = state === 'busy' ? 'Thinking… esc to stop' : 'mytool 1.0';
  const bottom =
    state === 'asking' ? ['Allow this? (y/n)'] : [rule, `> ${draft.replaceAll('\n', '\n  ')}`, rule, footer];
  const rows = [...conversation, ...bottom].join('\n').split('\n').slice(-process.stdout.rows);
  process.stdout.write(`\x1b[H${rows.join('\r\n').replace(/(?<!─)\r/g, '\x1b[K\r')}\x1b[J`);
}

function answer() {
  conversation.push('* Done.', '');
  state = 'idle';
  draw();
}

function submit() {
  if (process.env.MYTOOL_LOG) appendFileSync(process.env.MYTOOL_LOG, `${JSON.stringify(draft)}\n`);
  conversation.push(`> ${draft.replaceAll('\n', '\n  ')}`, '');
  state = draft.includes('delete') ? 'asking' : 'busy';
  if (state === 'busy') setTimeout(answer, 2000);
  draft = '';
}

function press(key) {
  if (key === '\x03') process.exit();
  else if (key.startsWith('\x1b')) isPasting = key === '\x1b[200~';
  else if (state === 'asking') 'yn'.includes(key) && answer();
  else if (isPasting) draft += key;
  else if (key === '\r') state === 'idle' && draft && submit();
  else if (key === '\x15') draft = '';
  else draft = key === '\x7f' ? draft.slice(0, -1) : draft + key;
}

process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (text) => {
  for (const key of text.match(/\x1b\[[\d;]*[~A-Za-z]|./gsu)) press(key);
  draw();
});
process.stdout.write('\x1b[?1049h\x1b[?2004h');
process.on('exit', () => process.stdout.write('\x1b[?2004l\x1b[?1049l'));
draw();
