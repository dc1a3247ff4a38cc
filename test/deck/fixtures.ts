import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { onTestFinished, vi } from 'vitest';
import type { Dialog } from '../../src/agents/reading.ts';
import type { Api } from '../../src/api/api.ts';
import { dispatch } from '../../src/deck/keys/dispatch.ts';
import type { Controls } from '../../src/deck/shared/slice.ts';
import { createDeck, observe } from '../../src/deck/store.ts';
import { Decoder } from '../../src/deck/terminal/decoder.ts';
import type { Receipt } from '../../src/delivery/receipt.ts';
import { needsPrefix } from '../../src/delivery/text.ts';
import type { Agent } from '../../src/fleet/agent.ts';
import type { Alarm } from '../../src/ledger/alarms.ts';
import type { Choice } from '../../src/ledger/dialogs.ts';
import type { Overview } from '../../src/machines/watcher.ts';
import type { Notice } from '../../src/plans/notices.ts';
import type { Frame } from '../../src/system/ansi/frame.ts';
import { builtIn } from '../rig/profiles.ts';

export const NOW = new Date(2026, 0, 5, 10, 42).getTime();

/** Text whose characters take one cell or two, and one code point or several. */
export const MIXED_TEXT = fc.string({
  unit: fc.constantFrom('a', 'b', ' ', '界', '👩‍👩‍👧', 'e\u0301', '🇯🇵', '─', '⚡', '✓', '❤\ufe0f', 'é'),
  size: 'medium',
});

export function agent(name: string, rest: Partial<Agent> = {}): Agent {
  return {
    key: `key-${name}`,
    name,
    pane: '%1',
    kind: 'claude',
    state: 'idle',
    draft: '',
    stuck: false,
    queued: false,
    since: NOW - 300_000,
    draftSince: null,
    draftId: null,
    question: null,
    session: name,
    window: 'main',
    cwd: `/shop/${name}`,
    pid: 100,
    ...rest,
  };
}

/** An agent at a permission dialog whose default, as in Grok, is an option that lasts. */
export function asking(name: string, dialog: Partial<Dialog> = {}, rest: Partial<Agent> = {}): Agent {
  const question = 'Do you want to proceed?';
  const options: Dialog['options'] = [
    { number: 1, label: "Yes, and don't ask again", effect: 'always' },
    { number: 2, label: 'Yes', effect: 'allow' },
    { number: 3, label: 'No', effect: 'deny' },
  ];
  return agent(name, {
    state: 'blocked',
    blockedBy: 'dialog',
    question,
    dialog: { id: `${name}-1`, question, subject: 'npm publish', options, ...dialog },
    ...rest,
  });
}

export function receipt(id: string, to: string, rest: Partial<Receipt> = {}): Receipt {
  return {
    id,
    batch: id,
    from: 'operator',
    to,
    agent: `key-${to}`,
    pane: '%1',
    status: 'inbox',
    reason: 'scrolled',
    detail: `${to} is scrolled up`,
    typed: false,
    evidence: null,
    readCommand: `readback read ${id}`,
    courier: true,
    preview: 'Update the changelog',
    notes: [],
    followUps: [],
    repeat: false,
    createdAt: NOW - 12_000,
    updatedAt: NOW - 11_700,
    ...rest,
  } as Receipt;
}

export function notice(alarm: Alarm, rest: Partial<Notice> = {}): Notice {
  const key = `${alarm.id} ${alarm.cause}`;
  return { ...alarm, summary: alarm.detail, remedy: '', key, isMending: false, alarms: [alarm], ...rest };
}

export function frame(rows: string[], pane: Partial<Frame['pane']> = {}): Frame {
  return { ansi: `${rows.join('\n')}\n`, argv: 'claude', pane: { cursor_y: null, ...pane } as Frame['pane'] };
}

/** An API that agrees to everything, and records what it was asked. */
export function fakeApi() {
  const home = mkdtempSync(join(tmpdir(), 'readback-desk-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return {
    home,
    profiles: builtIn,
    watch: vi.fn<Api['watch']>(() => () => {}),
    send: vi.fn<Api['send']>(async () => []),
    retry: vi.fn<Api['retry']>(async (id) => receipt(id, 'api', { status: 'delivered' })),
    cancel: vi.fn<Api['cancel']>(async (id) => receipt(id, 'api', { status: 'cancelled' })),
    inspect: vi.fn<Api['inspect']>(() => ({ text: 'Update the changelog', timeline: [] })),
    forecast: vi.fn<Api['forecast']>(() => ({ way: 'typed', why: null })),
    getsPrefix: vi.fn<Api['getsPrefix']>(needsPrefix),
    notices: vi.fn<Api['notices']>((alarms) => alarms.map((alarm) => notice(alarm))),
    plans: vi.fn<Api['plans']>(() => []),
    planTree: vi.fn<Api['planTree']>(),
    cancelPlan: vi.fn<Api['cancelPlan']>(async () => ({ name: 'night' })),
    resume: vi.fn<Api['resume']>(async () => receipt('f1', 'api', { status: 'delivered' })),
    edit: vi.fn<Api['edit']>(async (id) => receipt(id, 'api')),
    start: vi.fn<Api['start']>(async (name) => ({ ...agent(name), ready: true, resumed: null })),
    restart: vi.fn<Api['restart']>(async (name) => ({ ...agent(name), ready: true, resumed: 's1' })),
    stop: vi.fn<Api['stop']>(async (name) => agent(name)),
    interrupt: vi.fn<Api['interrupt']>(async (name) => agent(name)),
    pause: vi.fn<Api['pause']>(() => ({ at: NOW, by: 'operator' })),
    unpause: vi.fn<Api['unpause']>(async () => undefined),
    acknowledge: vi.fn<Api['acknowledge']>(),
    lastReply: vi.fn<Api['lastReply']>(async () => null),
    conversation: vi.fn<Api['conversation']>(() => ({ exchanges: [], isCut: false })),
    recentTurns: vi.fn<Api['recentTurns']>(async () => []),
    choose: vi.fn<Api['choose']>(
      async () => ({ effect: 'allow', subject: 'npm publish', closed: true }) as Choice,
    ),
    markRead: vi.fn<Api['markRead']>(),
    rename: vi.fn<Api['rename']>(async () => {}),
    submitDraft: vi.fn<Api['submitDraft']>(async () => receipt('d1', 'api', { status: 'delivered' })),
    clearDraft: vi.fn<Api['clearDraft']>(async () => {}),
    unscroll: vi.fn<Api['unscroll']>(async () => {}),
    typeThrough: vi.fn<Api['typeThrough']>(async () => {}),
    visit: vi.fn<Api['visit']>(async () => ({ at: 'deck' })),
    close: vi.fn<Api['close']>(async () => {}),
  } satisfies Partial<Api>;
}

/** The deck's logic with no terminal: bytes go in, and what it asks of the API is recorded. */
export function headlessDeck(overview: Partial<Overview>, size = { width: 80, height: 24 }, api = fakeApi()) {
  const controls = {
    quit: vi.fn(),
    suspend: vi.fn(),
    handOver: vi.fn((work) => work()),
    copy: vi.fn<Controls['copy']>(async () => {}),
  };
  const clock = { now: NOW };
  const deck = createDeck({ api, controls, clock: () => clock.now }, size);
  const decoder = new Decoder();
  const show = (next: Partial<Overview>) =>
    observe(deck, {
      agents: [],
      frames: new Map(),
      receipts: [],
      alarms: [],
      warnings: [],
      courier: true,
      trouble: null,
      ...next,
    });
  show(overview);

  return {
    ...deck,
    api,
    send: api.send,
    controls,
    clock,
    observe: show,
    state: deck.get,
    text: () => deck.get().editor.buffer.text,
    /** Each argument is one read from the terminal, followed by a pause. */
    keys(...chunks: string[]) {
      for (const chunk of chunks) dispatch(deck, [...decoder.feed(chunk), ...decoder.flush()]);
    },
  };
}
