import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { realAgent } from './agents.ts';
import { expectDelivery, expectInbox } from './expect.ts';
import { type Session, shareSession } from './session.ts';
import { SELDOM } from './wait.ts';

/** Draws nothing in the terminal, like `code --wait`, and ends when told to. */
const WINDOWED_EDITOR = `#!/bin/sh
until [ -e "$HOME/editor-closed" ]; do sleep 0.1; done
`;

const withEditor = (kind: string) =>
  shareSession(realAgent(kind), {
    width: 80,
    height: 24,
    files: { code: WINDOWED_EDITOR },
    env: ({ home }) => ({ VISUAL: `${home}/code`, EDITOR: `${home}/code` }),
  });

async function expectHeldBack(session: Session, state: string, text: string) {
  await expectInbox(session, text);
  await expect.poll(session.listing, SELDOM).toMatchObject({ state });
}

async function runCommand({ pane }: Session, command: string) {
  await pane.paste(command);
  await pane.shows(new RegExp(`^[❯›] ${command}\\s*$`, 'm'));
  await pane.press('Enter');
}

function testEditor(borrow: ReturnType<typeof withEditor>, cue: string) {
  test('an open external editor gets no byte', async () => {
    const session = await borrow();
    await session.pane.press('C-g');
    await session.pane.shows(cue);
    await expectHeldBack(session, 'blocked', 'Sent to a writer in an editor');
    await writeFile(join(session.pane.home, 'editor-closed'), '');
    await session.becomes('idle');
    await expectDelivery(session, 'Sent once the editor has closed');
  });
}

describe('claude', () => {
  const borrow = withEditor('claude');
  testEditor(borrow, 'Save and close');

  test("a subagent's view gets no byte", async () => {
    const session = await borrow({ spoils: true });
    const { pane, model } = session;
    const task = { description: 'Survey', prompt: 'HOLDOPEN survey', subagent_type: 'general-purpose' };
    model.planCall('Agent', { ...task, run_in_background: true });
    await session.prompt('CALLTHIS please');
    await pane.shows('◯ general-purpose');
    await session.becomes('idle');
    await pane.press('Down');
    await pane.shows('❯ ● main');
    await pane.press('Down');
    await pane.shows('❯ ◯ general-purpose');
    await pane.press('Enter');
    await pane.shows('Message @general-purpose');
    await expectHeldBack(session, 'scrolled', 'Sent to the main thread');
  });
});

describe('codex', () => {
  const borrow = withEditor('codex');
  testEditor(borrow, 'Save and close');

  test('a side chat gets no byte at any width, and the main thread beside it gets its mail', async () => {
    const session = await borrow({ spoils: true });
    const { pane } = session;
    await session.prompt('Begin the main thread');
    await pane.shows('Understood.');
    await session.becomes('idle');
    await runCommand(session, '/side');
    for (const [width, sign] of [
      [80, /^› Ask a follow-up/m],
      [140, /│› Ask a follow-up/],
      [40, /^› Ask a follow-up/m],
      [160, /│› Ask a follow-up/],
    ] as const) {
      await pane.resize(width, 24);
      await pane.shows(sign);
      await session.becomes('scrolled');
      await expectInbox(session, `Sent at ${width} columns`);
    }
    await pane.type('\x1f');
    await session.becomes('idle');
    await expectDelivery(session, 'Sent beside the side chat');
    await expect.poll(pane.screen).toMatch(/^› Sent beside the side chat +│/m);
  });
});

describe('grok', () => {
  const borrow = shareSession(realAgent('grok'));

  test("the dashboard's box, which would start a new agent, gets no byte", async () => {
    const session = await borrow({ spoils: true });
    await expectDelivery(session, 'Begin the main thread');
    await session.pane.press('C-\\');
    await session.pane.shows('Tab:input');
    await session.pane.press('Tab');
    await session.pane.shows('Tab:list');
    await expectHeldBack(session, 'scrolled', 'Sent to the main thread');
  });
});

describe('copilot', () => {
  const borrow = withEditor('copilot');
  testEditor(borrow, 'Waiting for editor');

  test('its sidebar holds mail back only while it has the keys', async () => {
    const session = await borrow();
    const { pane } = session;
    await pane.resize(120, 30);
    await pane.shows(/─{120}/);
    await pane.press('Left');
    await pane.shows('use sidebar');
    await expectDelivery(session, 'Sent beside the sidebar');
    await pane.press('Left');
    await pane.shows('focus timeline');
    await expectHeldBack(session, 'scrolled', 'Sent while the sidebar has the keys');
    await pane.press('Right');
    await pane.shows('close sidebar');
    await pane.press('Right');
    await pane.shows('open sidebar');
  });

  test('mail still arrives after emoji have shifted its screen', async () => {
    const session = await borrow({ spoils: true });
    for (const turn of ['first', 'second', 'third']) {
      await expectDelivery(session, `Thank ${'👨‍👩‍👧‍👦 👍🏽 '.repeat(3)}for the ${turn} release`);
      await expectDelivery(session, `Then tag the ${turn} release`);
    }
  });
});
