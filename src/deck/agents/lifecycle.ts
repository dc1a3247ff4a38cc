import type { Agent } from '../../fleet/agent.ts';
import type { Launched } from '../../fleet/started/lifecycle.ts';
import { isUnderWay } from '../../turns/turn.ts';
import { completePath } from '../composer/external.ts';
import { type ConfirmState, confirm } from '../shared/confirm.ts';
import type { Binding } from '../shared/mode.ts';
import { askEach } from '../shared/prompt.ts';
import { attempt, type Deck, notify } from '../shared/slice.ts';
import { select } from './actions.ts';
import { wentDown } from './attention.ts';
import { onSelected, selectedIs } from './keys.ts';
import { type AgentsState, selectedAgent } from './slice.ts';

// Starting, interrupting and stopping agents, and pausing their mail.

export interface LifecycleState extends AgentsState, ConfirmState {
  /** The name, command and folder that were last typed. They are offered again, as after a mistyped folder. */
  lastStart?: string[];
}

type LifecycleDeck = Deck<LifecycleState>;

function isAtWork({ state, lastTurn }: Agent): boolean {
  return state === 'busy' || isUnderWay(lastTurn ?? null);
}

/** What would be lost with its pane. */
function lossOf(agent: Agent): string {
  const { name, task, draft } = agent;
  const work =
    isAtWork(agent) && `${name} is at work${task ? ` on "${task}"` : ''}, and that turn is cut off.`;
  return [work, draft && 'The draft in its box is lost.'].filter(Boolean).join(' ');
}

function launch(deck: LifecycleDeck, name: string, work: () => Promise<Launched>): Promise<void> {
  deck.set({ info: `Starting ${name}…` });
  const { selected } = deck.get();
  return attempt(deck, `${name} did not start`, async () => {
    const agent = await work();
    // A start can take a minute. By then the operator may be answering another agent.
    if (deck.get().selected === selected && deck.get().focus === 'agents') select(deck, agent);
    if (!agent.ready) return `${agent.name} is not ready yet: it is ${agent.state}. Its mail waits.`;
    return `${agent.name} is ready, in ${agent.resumed ? 'its earlier' : 'a new'} conversation.`;
  });
}

function askToStart(deck: LifecycleDeck): void {
  const [name = '', command = '', folder = '.'] = deck.get().lastStart ?? [];
  const questions = [
    { title: 'Start an agent: its name', text: name },
    { title: 'Its command, such as claude', text: command },
    { title: 'Its folder', text: folder, complete: completePath },
  ];
  askEach(deck, questions, ([name = '', command = '', cwd = '']) => {
    deck.set({ lastStart: [name, command, cwd] });
    return launch(deck, name, async () => {
      const agent = await deck.api.start(name, command, { cwd: cwd || '.' });
      deck.set({ lastStart: ['', command, cwd] });
      return agent;
    });
  });
}

/** Only work that the operator was warned of is cut off. An agent that has begun some since then is refused. */
function stop({ api }: LifecycleDeck, agent: Agent): Promise<Agent> {
  return api.stop(agent.name, { force: isAtWork(agent) });
}

function onStarted(act: (deck: LifecycleDeck, agent: Agent) => unknown): Binding<LifecycleState>['run'] {
  return (deck) => {
    const agent = selectedAgent(deck.get());
    if (agent?.startedAt) act(deck, agent);
    else if (agent) notify(deck, `readback did not start ${agent.name}, and so leaves its pane alone.`);
  };
}

function askToRestart(deck: LifecycleDeck, agent: Agent): unknown {
  const { name } = agent;
  const restart = (): Promise<Launched> => deck.api.restart(name);
  if (agent.state === 'exited') return launch(deck, name, restart);
  confirm(deck, {
    title: `Restart ${name}?`,
    warning: lossOf(agent),
    text: 'Its pane closes, and it comes back with its conversation.',
    yes: () => launch(deck, name, () => stop(deck, agent).then(restart)),
  });
}

function askToStop(deck: LifecycleDeck, agent: Agent): void {
  confirm(deck, {
    title: `Stop ${agent.name}?`,
    warning: lossOf(agent),
    text: 'Its pane closes. R brings it back with its conversation.',
    yes: () => attempt(deck, 'Not stopped', async () => `Stopped ${(await stop(deck, agent)).name}.`),
  });
}

function askToInterrupt(deck: LifecycleDeck, agent: Agent): unknown {
  const { name, task } = agent;
  if (!isAtWork(agent)) return notify(deck, `${name} has no turn to interrupt.`);
  confirm(deck, {
    title: `Interrupt ${name}?`,
    text: `Its turn${task ? ` on "${task}"` : ''} ends, and mail that is planned after it is held.`,
    yes: () =>
      attempt(deck, 'The interrupt', async () => `Interrupted ${(await deck.api.interrupt(name)).name}.`),
  });
}

function togglePause(deck: LifecycleDeck): unknown {
  if (deck.get().overview?.paused)
    return attempt(deck, 'Still paused', () => deck.api.unpause().then(() => 'Mail and recovery go on.'));
  confirm(deck, {
    title: 'Pause this machine?',
    text: 'No waiting mail goes, and no work is recovered, until you press P again.',
    yes: () => attempt(deck, 'Not paused', async () => deck.api.pause() && 'Paused. P lets mail go on.'),
  });
}

const KEYS: Binding<LifecycleState>[] = [
  { keys: ['S'], help: 'Start an agent', run: askToStart },
  {
    keys: ['R'],
    help: 'Restart it; asks if it is running',
    hint: 'restart',
    suggested: selectedIs(wentDown),
    run: onStarted(askToRestart),
  },
  {
    keys: ['I'],
    help: 'Interrupt its turn, after a yes',
    hint: 'interrupt',
    suggested: selectedIs(({ stall }) => Boolean(stall)),
    run: onSelected(askToInterrupt),
  },
  { keys: ['X'], help: 'Stop it, after a yes', run: onStarted(askToStop) },
  {
    keys: ['P'],
    help: 'Pause all waiting mail and recovery, or unpause',
    hint: 'unpause',
    suggested: ({ overview }) => Boolean(overview?.paused),
    run: togglePause,
  },
];

export const LIFECYCLE_KEYS: Binding<LifecycleState>[] = KEYS.map((key) => ({ ...key, ignoredInText: true }));
