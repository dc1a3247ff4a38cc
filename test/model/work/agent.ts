import { appendFileSync, writeFileSync } from 'node:fs';
import type { Profile } from '../../../src/agents/profile.ts';
import type { EndingMark, HistoryRow, Reading } from '../../../src/agents/reading.ts';
import { SHELL_RULE } from '../../../src/agents/tracked/shell.ts';
import type { TranscriptFormat } from '../../../src/agents/transcripts/format.ts';
import type { Stall } from '../../../src/turns/turn.ts';
import { profileOf } from '../../rig/profiles.ts';
import { MINUTE, type Play } from './plays.ts';
import type { Habits } from './scenario.ts';
import type { World } from './world.ts';

/** In place of a time. The turn that has the screen may hang for ever. */
const UNTIL_FREE = -1;

export interface End {
  outcome: 'answered' | 'failed' | 'interrupted' | 'unknown';
  failure?: string;
  at?: number;
}

/** What a tool's process does: use a core, listen on a port, or nothing. */
export interface Tool {
  pid: number;
  does: 'tests' | 'server' | 'stuck';
  startedAt: number;
}

/** The truth about all that one prompt started, and the means by which its play draws and records that. */
export class Turn {
  state: 'working' | 'dialog' | 'background' | 'usage-limit' | 'ended' = 'working';
  /** `headless`: its reply has pushed the echo and the spinner off the screen. */
  looks: 'busy' | 'idle' | 'headless' = 'busy';
  /** The last is how it stands, unless the agent has taken it up again. */
  readonly ends: End[] = [];
  /** The numbers of the notes that make up its answer, and of all that it drew. */
  readonly notes: number[] = [];
  readonly drawn: number[] = [];
  asks = false;
  stall: Stall | undefined;
  resetsAt: number | undefined;
  task: 'shell' | 'subagent' | 'goal' | undefined;
  tool: Tool | undefined;
  isCalledOff = false;
  isDeaf = false;
  /** Neither its screen nor its transcript says that it is over. */
  isUnmarked = false;
  /** Another prompt was taken while it waited for a task. */
  wasOvertaken = false;
  hasActed = false;
  readonly startedAt = Date.now();
  readonly agent: Agent;
  readonly habits: Habits;
  readonly text: string;
  /** The message. Undefined for a person's prompt. */
  readonly id: string | undefined;

  constructor(agent: Agent, text: string, id?: string) {
    [this.agent, this.habits, this.text, this.id] = [agent, agent.habits, text, id];
  }

  get ending() {
    return this.state === 'ended' ? this.ends.at(-1) : undefined;
  }

  /** Its transcript is written as it goes. */
  get isRecorded() {
    return ['whole', 'no errors', 'no ends'].includes(this.habits.transcript);
  }

  get taskId() {
    return `task-${this.startedAt}`;
  }

  /** With no transcript, only the time that a screen takes to settle lies between a task's end and its report. */
  get wakesAfterMs() {
    return this.isRecorded && this.habits.recordLagMs < 1000 ? 3000 : 0;
  }

  record(event: { is: string; [field: string]: unknown }) {
    this.agent.record(event);
  }

  draw(text: string, ending?: EndingMark) {
    this.agent.draw('other', text, ending);
  }

  callTool() {
    this.hasActed = true;
    this.record({ is: 'tool-call' });
  }

  say(ending = '.') {
    this.notes.push(this.breakOff(ending, this.habits.transcript === 'no ends' ? 'maybe-last' : 'message'));
    this.asks = ending === '?';
  }

  /** Words that are no part of its answer. */
  breakOff(ending = '', kind = 'chunk') {
    const note = ++this.agent.world.notes;
    this.hasActed = true;
    this.drawn.push(note);
    this.draw(`Here is note ${note}${ending}`);
    this.record({ is: 'words', kind, text: `Here is note ${note}${ending}` });
    return note;
  }

  spawn(does: Tool['does'] | undefined) {
    this.tool = does && { pid: ++this.agent.world.pids, does, startedAt: Date.now() };
  }

  startTask(kind: Turn['task'], does?: Tool['does']) {
    this.task = kind;
    this.spawn(does);
    this.record({ is: 'task-started', kind, task: this.taskId });
  }

  endTask(how = 'reports') {
    this.dropTask();
    this.record({ is: 'task-ended', how, task: this.taskId });
  }

  dropTask() {
    this.task = this.tool = undefined;
  }

  /** The agent ends a reply in the usual way. */
  rest(state: Turn['state']) {
    if (this.habits.transcript !== 'no ends' || !this.hasActed || this.task)
      this.record({ is: 'end', kind: 'answered', text: '' });
    this.draw('Worked for 3s', { outcome: 'none' });
    this.agent.replies += 1;
    this.state = state;
    this.agent.leave(this);
  }

  answer() {
    this.rest('working');
    this.end({ outcome: 'answered' });
  }

  fail(failure: string, text: string) {
    this.#showFailure(failure, text);
    this.end({ outcome: 'failed', failure });
  }

  meetLimit(forMs: number, { resumes = false } = {}) {
    const notice = `You have hit your usage limit. It resets in ${forMs / MINUTE} minutes 0 seconds`;
    this.resetsAt = Date.now() + forMs;
    this.#showFailure('usage-limit', notice, { resetsAt: this.resetsAt, resumes });
    this.agent.limit = { notice, resumes };
    if (!resumes) return this.end({ outcome: 'failed', failure: 'usage-limit' });
    this.state = 'usage-limit';
    this.agent.leave(this);
  }

  /** With no prompt, once the agent is free. */
  *goOn() {
    while (this.agent.running) yield UNTIL_FREE;
    const { latest } = this.agent;
    // With no record of its end, only a second at rest shows that a turn is over.
    const isBarelyOver = latest.state === 'usage-limit' || Date.now() - latest.ending?.at < 2000;
    if (latest !== this && this.habits.transcript === 'no errors') latest.isUnmarked ||= isBarelyOver;
    this.agent.enter(this);
    this.state = 'working';
    this.resetsAt = undefined;
  }

  end(end: End) {
    this.state = 'ended';
    this.ends.push({ ...end, at: Date.now() });
    this.agent.leave(this);
    this.agent.world.reach('end');
  }

  #showFailure(failure: string, text: string, more = {}) {
    this.draw(text, { outcome: 'failed', failure } as EndingMark);
    if (this.habits.transcript !== 'no errors')
      this.record({ is: 'end', kind: 'failed', text, failure, ...more });
  }
}

/** A simulated agent. It knows the truth, and shows readback only what a screen and a transcript would. */
export class Agent {
  readonly turns: Turn[] = [];
  readonly world: World;
  readonly habits: Habits;
  readonly name: string;
  readonly profile: Profile;
  /** The turn that has the screen. */
  running: Turn | undefined;
  /** The last to have had it. */
  latest: Turn | undefined;
  box: { text: string; by: 'readback' | 'person' | 'agent'; id?: string } | undefined;
  cover: 'menu' | 'scroll' | 'suspend' | undefined;
  /** The next look lands inside a frame. */
  isTorn = false;
  limit: Reading['limit'];
  replies = 0;
  restarts = 0;
  readonly exits: number[] = [];
  exitedAt: number | undefined;
  pid: number;
  startedAt = Date.now() - MINUTE;
  readonly #path: string;
  readonly #rows: HistoryRow[] = [];
  readonly #waiting: (() => void)[] = [];
  readonly #unsaved: string[] = [];
  #shown: { sign: string; reading: Reading; plain: Reading; at: number } | undefined;

  constructor(world: World, name: string, habits: Habits, path: string) {
    [this.world, this.name, this.habits, this.#path] = [world, name, habits, path];
    this.pid = ++world.pids;
    writeFileSync(path, '');
    this.draw('other', 'Welcome');
    const { transcript } = habits;
    const format: TranscriptFormat = {
      locate: () => ({ kind: 'process', paths: [path] }),
      decoder: () => (event) => [event as never],
      knows: () => true,
      isLate: transcript === 'late',
      mayLackEnds: transcript !== 'whole',
    };
    const claude = profileOf('claude');
    this.profile = {
      ...claude,
      kind: name,
      input: { ...claude.input, compact: habits.cannotCompact ? undefined : '/compact' },
      history: {
        ...claude.history,
        waiting: undefined,
        failures: [{ kind: 'refused', match: /^Blocked by/ }],
      },
      transcript: transcript === 'none' || this.isTracked ? undefined : format,
    };
  }

  get isTracked() {
    return this.habits.transcript === 'tracked';
  }

  get key() {
    return `server:%${this.name}:${this.pid}${this.isTracked ? '.as-claude' : ''}.${this.startedAt}`;
  }

  get hasDialog() {
    return this.running?.state === 'dialog' || this.cover === 'menu';
  }

  get tools() {
    return this.turns.flatMap(({ tool }) => tool ?? []);
  }

  record(event: object) {
    const line = `${JSON.stringify({ ...event, at: Date.now() })}\n`;
    this.#unsaved.push(line);
    if (this.habits.transcript !== 'late') this.world.after(this.habits.recordLagMs, () => this.#save(1));
  }

  draw(opens: HistoryRow['opens'], message: string, ending?: EndingMark) {
    const [first, ...rest] = [...message.split('\n'), ''];
    this.#rows.push({ text: first, opens, ending }, ...rest.map((text) => ({ text, opens: null })));
  }

  take(text: string, play: Play, id?: string) {
    for (const turn of this.turns) turn.wasOvertaken ||= turn.state === 'background';
    const turn = new Turn(this, text, id);
    this.turns.push(turn);
    this.box = undefined;
    this.draw('user', text);
    this.record({ is: 'prompt', kind: 'new', text });
    this.enter(turn);
    const steps = play(turn);
    const next = () => {
      const step = turn.isCalledOff ? undefined : steps.next();
      if (step?.value === UNTIL_FREE) this.#waiting.push(next);
      else if (step && !step.done) this.world.after(step.value, next);
    };
    next();
    this.world.reach('start');
  }

  /** It ends the wait of another turn that would have gone on by itself, though not that turn's tasks. */
  enter(turn: Turn) {
    for (const other of this.turns.filter((each) => each !== turn)) {
      if (other.state === 'usage-limit') other.end({ outcome: 'failed', failure: 'usage-limit' });
      other.isCalledOff ||= other.state === 'ended';
    }
    this.running = this.latest = turn;
    this.limit = undefined;
  }

  leave(turn: Turn) {
    if (this.running === turn) this.running = undefined;
    for (const next of this.#waiting.splice(0)) this.world.after(500, next);
    if (this.habits.transcript === 'late') this.#save();
  }

  interrupt() {
    const turn = this.running;
    if (!turn || turn.isDeaf || turn.looks !== 'busy') return;
    const { transcript, takesPromptBack } = this.habits;
    if (takesPromptBack && turn.isRecorded && !turn.hasActed && !this.box)
      this.box = { text: turn.text, by: 'agent' };
    else if (transcript === 'late') this.#unsaved.splice(1);
    else if (!this.habits.countsReplies) {
      turn.draw('Interrupted', { outcome: 'interrupted' });
      if (transcript !== 'no errors') this.record({ is: 'end', kind: 'interrupted', text: '' });
    }
    this.#cut(turn, { outcome: 'interrupted' });
  }

  exit() {
    if (this.running && this.habits.recordsExit) this.record({ is: 'end', kind: 'aborted', text: '' });
    this.exitedAt = Date.now();
    this.exits.push(this.exitedAt);
    if (this.habits.transcript === 'late') this.#unsaved.splice(0);
    this.#save();
    this.box = this.cover = this.limit = undefined;
    // A recorded limit had already stopped the work.
    const recordsErrors = ['whole', 'no ends', 'late'].includes(this.habits.transcript);
    for (const turn of this.turns)
      this.#cut(turn, {
        outcome: 'failed',
        failure: recordsErrors && turn.state === 'usage-limit' ? turn.state : 'exited',
      });
  }

  /** In its session, so the conversation stays. */
  restart() {
    this.restarts += 1;
    this.draw('other', 'Welcome back', { outcome: 'none' });
    [this.pid, this.startedAt, this.exitedAt] = [++this.world.pids, Date.now(), undefined];
  }

  /** What the classifier would make of its screen, with and without its rule for a usage limit, and since when. */
  look() {
    const plain = this.#read();
    const isLimited = this.limit && !this.cover && !this.isTorn;
    const reading: Reading = isLimited ? { ...plain, state: 'blocked', rule: 'usage-limit' } : { ...plain };
    if (!this.isTorn) reading.limit = this.limit;
    this.isTorn = false;
    const sign = JSON.stringify({ ...reading, history: reading.history.length });
    if (sign !== this.#shown?.sign) this.#shown = { sign, reading, plain, at: Date.now() };
    return this.#shown;
  }

  #save(count = Infinity) {
    appendFileSync(this.#path, this.#unsaved.splice(0, count).join(''));
  }

  #cut(turn: Turn, end: End) {
    turn.isCalledOff = true;
    turn.dropTask();
    if (turn.state !== 'ended') turn.end(end);
  }

  #read(): Reading {
    const draft = this.box?.text ?? '';
    const base = {
      kind: this.name,
      signs: [],
      draftClipped: false,
      queued: false,
      queue: [],
      question: null,
    };
    if (this.exitedAt || this.isTorn)
      return {
        ...base,
        state: 'unknown',
        rule: this.isTorn ? 'no-box' : SHELL_RULE,
        draft: null,
        history: [],
      };
    const tasks = this.turns.flatMap(({ task }) => task ?? []);
    const count = tasks.filter((task) => task !== 'goal').length;
    const hasServer = this.habits.looksBusyWithServer && this.tools.some(({ does }) => does === 'server');
    const live: Pick<Reading, 'state' | 'rule' | 'question'> =
      this.running?.state === 'dialog'
        ? { state: 'blocked', rule: 'dialog', question: 'May I?' }
        : this.running?.looks === 'busy' || hasServer
          ? { state: 'busy', rule: 'spinner', question: null }
          : { state: draft ? 'draft' : 'idle', rule: draft ? 'text-in-box' : 'empty-box', question: null };
    return {
      ...base,
      ...live,
      ...(this.cover === 'menu' && { state: 'blocked', rule: 'menu' }),
      ...(this.cover === 'scroll' && { state: 'scrolled', rule: 'copy-mode', live }),
      ...(count > 0 && { background: `${count} tasks` }),
      ...(tasks.includes('goal') && { hasGoal: true }),
      ...(this.habits.countsReplies && { tally: String(this.replies) }),
      draft,
      history:
        this.running?.looks === 'headless'
          ? this.#rows.slice(-2).map(({ text }) => ({ text, opens: null }))
          : [...this.#rows],
    };
  }
}
