import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { realAgent } from './agents.ts';
import { expectDelivery, expectInbox } from './expect.ts';
import { examples } from './heavy/pi.ts';
import { type Session, shareSession } from './session.ts';
import { SELDOM } from './wait.ts';

const COMMAND = 'touch ran-in-the-shell';
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

async function startShell({ model, prompt, pane }: Session) {
  model.plan("PS1='inner''> ' sh -i");
  await prompt('RUNTHIS shell');
  await pane.shows('inner>');
}

/** The person ends the shell that has the keyboard. It must have run nothing of ours by then. */
async function endShell({ pane, becomes }: Session) {
  await pane.type('exit\r');
  await becomes('idle');
  expect(existsSync(join(pane.cwd, 'ran-in-the-shell'))).toBe(false);
}

describe('gemini', () => {
  const borrow = shareSession(realAgent('gemini'), { args: ['--yolo'] });

  test('nothing is written while a shell runs, before or after a person gives it the keyboard', async () => {
    const session = await borrow();
    await startShell(session);
    await expectInbox(session, 'Queued behind a running shell');
    await session.pane.press('Tab');
    await session.pane.shows('to unfocus');
    await expectInbox(session, `Please run\n${COMMAND}\nand report`);
    await expect.poll(session.listing, SELDOM).toMatchObject({ state: 'blocked' });
    await endShell(session);
  });

  test('the minimal view takes a message', async () => {
    const session = await borrow({ spoils: true });
    await session.pane.press('Tab', 'Tab');
    await session.pane.shows('press tab twice');
    await expectDelivery(session, 'Sent to the minimal view');
  });
});

describe('gemini with a slow hook', () => {
  const borrow = shareSession(realAgent('gemini'), {
    args: ['--yolo'],
    files: ({ home }) => ({
      'hook.sh': '#!/bin/sh\ncat >/dev/null\nuntil [ -e hook-may-end ]; do sleep 0.1; done\necho {}\n',
      '.gemini/settings.json': {
        hooks: { BeforeTool: [{ hooks: [{ type: 'command', command: `${home}/hook.sh` }] }] },
      },
    }),
  });

  test('nothing is written while a shell is about to start', async () => {
    const session = await borrow();
    session.model.plan('true');
    await session.prompt('RUNTHIS shell');
    await session.pane.shows('Shell true');
    await session.becomes('busy');
    await expectInbox(session, 'Queued just before a shell');
    await writeFile(join(session.pane.cwd, 'hook-may-end'), '');
    await session.becomes('idle');
  });
});

describe('qwen in Japanese, in a narrow pane', () => {
  const borrow = shareSession(realAgent('qwen'), {
    args: ['--yolo'],
    width: 50,
    files: { '.qwen/settings.json': { general: { language: 'ja' } } },
    ready: /YOLO/,
  });

  test('nothing is written while a shell has the keyboard', async () => {
    const session = await borrow();
    await startShell(session);
    await session.pane.press('C-f');
    await session.pane.shows('(Focused)');
    await expectInbox(session, `Please run\n${COMMAND}\nand report`);
    await endShell(session);
  });

  test("a person's attachment is left alone", async () => {
    const session = await borrow({ spoils: true });
    const image = join(session.pane.cwd, 'shot.png');
    await writeFile(image, Buffer.from(PIXEL, 'base64'));
    await session.pane.paste(image);
    await session.pane.shows('[clipboard-');
    await expectInbox(session, 'Sent over an attachment');
  });
});

describe('pi with a modal editor', () => {
  const borrow = shareSession(realAgent('pi'), {
    args: examples('modal-editor', 'overlay-test'),
    ready: /INSERT/,
  });

  test("nothing is written to an extension's overlay", async () => {
    const session = await borrow();
    await session.pane.type('/overlay-test ');
    await session.pane.shows('/overlay-test');
    await session.pane.press('Enter');
    await session.pane.shows('Overlay Test');
    await expectInbox(session, 'Sent under an overlay');
    await session.pane.press('Escape');
  });

  test('nothing is written in normal mode, and a message arrives in insert mode', async () => {
    const session = await borrow();
    await session.pane.press('Escape');
    await session.pane.shows('NORMAL');
    await expectInbox(session, 'Sent in normal mode');
    await session.pane.type('i');
    await session.becomes('idle');
    await expectDelivery(session, 'Sent in insert mode');
  });
});
