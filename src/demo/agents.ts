import type { Kind } from './stand-in/behaviours.ts';
import type { DemoOptions } from './stand-in/setup.ts';

export interface DemoAgent {
  name: string;
  kind: Kind;
  repository: string;
  branch: string;
  options: DemoOptions;
}

/** `about` is shown under the banner and again in each reply, so that it stays on screen. */
function telling(about: string, options: DemoOptions = {}): DemoOptions {
  return { about, reply: `Noted.\n${about}`, lineMs: 250, ...options };
}

export const DEMO_AGENTS: DemoAgent[] = [
  {
    name: 'docs',
    kind: 'claude',
    repository: 'shop-web',
    branch: 'main',
    options: telling('I simply work. Send me anything, or press v for my conversation.', {
      reply: 'Changelog updated.',
    }),
  },
  {
    name: 'mgr-api',
    kind: 'cursor',
    repository: 'shop-api',
    branch: 'refunds',
    options: telling('I swallow the first Enter after a paste, and fold a long one. It arrives once.', {
      faults: { swallowAfterPaste: 1 },
    }),
  },
  {
    name: 'mgr-db',
    kind: 'claude',
    repository: 'shop-api',
    branch: 'schema',
    options: telling('Someone left a line half written here. It is never sent, added to or cleared.', {
      draft: 'before you drop that table, ',
    }),
  },
  {
    name: 'mgr-ops',
    kind: 'codex',
    repository: 'infra',
    branch: 'staging',
    options: telling('Enter would approve this, so mail waits in the inbox. Answer me from the list.', {
      dialog: { prompt: 'Tear down staging', command: 'terraform destroy  # a stand-in' },
    }),
  },
  {
    name: 'mgr-qa',
    kind: 'cursor',
    repository: 'shop-web',
    branch: 'cart',
    options: telling('I am busy, and keep queued text in my box. It is pending until my turn ends.', {
      faults: { keepQueuedText: true },
      busyMs: 11_000,
    }),
  },
  {
    name: 'mgr-web',
    kind: 'grok',
    repository: 'shop-web',
    branch: 'search',
    options: telling('Someone is reading here, with a filter box open. I get no byte; the inbox does.', {
      view: 'filter',
    }),
  },
  {
    name: 'review',
    kind: 'claude',
    repository: 'shop-api',
    branch: 'main',
    options: telling('I take a message, and then my turn fails. That raises an alarm.', {
      faults: { failTurns: 'out of credit' },
      lineMs: 2000,
    }),
  },
  {
    name: 'tests',
    kind: 'claude',
    repository: 'shop-api',
    branch: 'flaky',
    options: telling('I meet a usage limit, and then fail my check. The plan sees me through both.', {
      turns: [
        { limit: { resetsInMs: 4000, goesOn: true } },
        { reply: 'Done.' },
        { reply: 'It raced the clock.\nIt now uses a fake one.\nAll 200 runs pass.', appends: { fixed: '' } },
      ],
      lineMs: 4000,
    }),
  },
];

export const DEMO_PLAN = `
[steps]
changelog = { to = "docs", text = "Update the changelog" }
flaky = { to = "tests", text = "Fix the flaky refund test", check = "test -f fixed" }
mention = { to = "docs", text = "Add the test fix too: {{answer.flaky}}" }
`;
