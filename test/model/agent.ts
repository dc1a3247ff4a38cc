import type { Key } from '../../src/agents/handling.ts';
import type { HistoryRow, Reading, State } from '../../src/agents/reading.ts';
import { HABITS } from '../../src/demo/stand-in/habits.ts';
import type { Clock } from './clock.ts';
import type { Mishap, Scenario } from './scenario.ts';

/** A run of the box's text, and who put it there. */
interface Piece {
  text: string;
  shown: string;
  by: 'sender' | 'earlier-sender' | 'person';
}

/** The conditions that hide the live screen or take its keys, in the order in which the classifier ranks them. */
const COVERS: [Mishap['what'], State][] = [
  ['scroll', 'scrolled'],
  ['dialog', 'blocked'],
  ['restart', 'starting'],
  ['unknown-screen', 'unknown'],
];
const EARLIER = 'An earlier message\nof two lines';

/** A simulated agent. It knows the truth, and shows the sender only what a screen would. */
export class Agent {
  /** The copies of the message that reached its model. */
  copies = 0;
  /** Other texts that reached its model. */
  garbled: string[] = [];
  /** The times that a key of the sender's submitted or queued the message. */
  submissions = 0;
  /** What the sender's keys did to a dialog, a turn or a person's text. */
  harms: string[] = [];
  /** The longest that a key has lain unread. */
  longestKeyWaitMs = 0;
  exited = false;
  height = 16;

  readonly #scenario: Scenario;
  readonly #clock: Clock;
  readonly #until = new Map<Mishap['what'], number>();
  readonly #rows: HistoryRow[] = [];
  readonly #queue: string[] = [];
  #box: Piece[] = [];
  #turns = 0;
  #swallows: number;
  #hasTorn = false;

  constructor(scenario: Scenario, clock: Clock) {
    this.#scenario = scenario;
    this.#clock = clock;
    this.#swallows = scenario.swallows;
    for (const isSame of scenario.past) {
      this.#say('user', isSame ? scenario.text : 'Look at the build');
      this.#reply();
    }
    if (scenario.leftover) this.#box = [{ text: EARLIER, shown: EARLIER, by: 'earlier-sender' }];
  }

  is(condition: Mishap['what']) {
    return this.#clock.now < (this.#until.get(condition) ?? 0);
  }

  suffer({ what, forMs }: Pick<Mishap, 'what' | 'forMs'>) {
    this.#whenAwake(() => {
      this.#until.set(what, Math.max(this.#until.get(what) ?? 0, this.#clock.now + forMs));
      if (what === 'swallow-key') this.#swallows += 1;
      if (what === 'busy' && this.#turns === 0) this.#work(forMs);
      if (what === 'resize') this.height = this.height === 16 ? 28 : 16;
      if (what === 'exit') this.exited = true;
      if (what === 'restart' || what === 'person-clears') this.#box = [];
      if (what === 'person-types') this.#insert('wait, first', 'person');
      if (what === 'person-recalls' && this.copies > 0 && this.#box.length === 0) {
        this.#insert(this.#scenario.text, 'person');
      }
    });
  }

  paste(text: string) {
    this.#receive(() => {
      if (this.is('dialog') || this.is('restart')) return;
      const lost = this.is('lose-paste-start') ? text.indexOf('\n') + 1 || 5 : 0;
      this.#insert(text.slice(lost), 'sender');
    });
  }

  press(key: Key) {
    const sentAt = this.#clock.now;
    this.#receive(() => {
      this.longestKeyWaitMs = Math.max(this.longestKeyWaitMs, this.#clock.now - sentAt);
      if (this.is('scroll') || this.is('ignore-keys')) return;
      if (this.is('dialog')) this.harms.push('answered a dialog');
      else if (key === 'Ctrl-U') this.#clearLine();
      else if (this.#swallows > 0) this.#swallows -= 1;
      else this.#submit(key);
    });
  }

  /** What the classifier would make of its screen. */
  read(): Reading {
    const shown = this.#box.map((piece) => piece.shown).join('');
    const rows = shown.split('\n');
    const covered = COVERS.find(([condition]) => this.is(condition))?.[1];
    const hidesWork = this.#scenario.kind === 'claude' && shown !== '';
    const live = this.#turns > 0 && !hidesWork ? 'busy' : shown ? 'draft' : 'idle';
    // An agent that keeps sent text shows a queued message only in its box.
    const waiting = covered || this.#scenario.keepsSentText ? [] : this.#queue;
    // Claude draws a waiting message like an echo. One look may catch it before its tag is drawn.
    const isTorn =
      this.#scenario.kind === 'claude' && waiting.length > 0 && this.is('torn-frame') && !this.#hasTorn;
    this.#hasTorn ||= isTorn;
    const queue = isTorn ? [] : waiting;
    const conversation = [...this.#rows, ...(isTorn ? waiting.flatMap((text) => rowsOf('user', text)) : [])];
    const hidesHistory = covered === 'unknown' || (covered === 'scrolled' && this.#scenario.kind === 'grok');
    const boxRows = rows.slice(-6);
    return {
      kind: this.#scenario.kind,
      state: covered ?? live,
      rule: 'simulated',
      signs: [],
      draft: covered === 'unknown' ? null : boxRows.join('\n'),
      draftClipped: rows.length >= 6,
      queued: queue.length > 0,
      queue: queue.map((text) => text.split('\n')[0]),
      history: hidesHistory ? [] : conversation.slice(boxRows.length + queue.length - this.height),
      question: null,
    };
  }

  /** Who put the text that is now in the box there, and whether it is the whole message. */
  get box() {
    const text = this.#box.map((piece) => piece.text).join('');
    const isOnly = (by: Piece['by']) => text !== '' && this.#box.every((piece) => piece.by === by);
    return {
      text,
      isMessage: isOnly('sender') && text === this.#scenario.text,
      isLeftover: isOnly('earlier-sender'),
    };
  }

  #receive(act: () => void) {
    if (!this.is('input-off')) this.#later(this.#scenario.latencyMs, act);
  }

  #later(ms: number, act: () => void) {
    this.#clock.after(ms, () => this.#whenAwake(act));
  }

  /** A lagging agent neither reads nor draws, and then catches up in order. */
  #whenAwake(act: () => void) {
    if (this.is('lag')) this.#later(this.#until.get('lag') - this.#clock.now, act);
    else if (!this.exited) act();
  }

  #insert(text: string, by: Piece['by']) {
    const size = { chars: text.length, lines: text.split('\n').length, nth: 1 };
    this.#box.push({ text, shown: HABITS[this.#scenario.kind].fold(size) ?? text, by });
  }

  #clearLine() {
    const last = this.#box.pop();
    if (last?.by === 'person') this.harms.push("cleared a person's text");
    const text = last?.text.split('\n').slice(0, -1).join('\n');
    if (text) this.#insert(text, last.by);
  }

  #submit(key: Key) {
    const { text, isMessage } = this.box;
    if (!text) return;
    if (!isMessage) this.harms.push('submitted other text');
    if (text === this.#scenario.text) this.submissions += 1;
    if (this.#turns > 0 && key === 'Enter' && HABITS[this.#scenario.kind].queuesOnTab) {
      this.harms.push('cut a turn');
    }
    if (!this.#scenario.keepsSentText) this.#box = [];
    if (this.#turns > 0) this.#queue.push(text);
    else this.#take(text);
  }

  #take(text: string) {
    const { echoLagMs, turnMs } = this.#scenario;
    if (!this.is('drop')) {
      if (text === this.#scenario.text) this.copies += 1;
      else this.garbled.push(text);
      this.#later(echoLagMs, () => this.#say('user', text));
    }
    this.#work(echoLagMs + turnMs);
  }

  #work(ms: number) {
    this.#turns += 1;
    this.#later(ms, () => {
      this.#turns -= 1;
      this.#reply();
      if (this.#queue.length > 0) this.#take(this.#queue.shift());
    });
  }

  #reply() {
    const { replies } = this.#scenario;
    if (replies === 'flood') this.#say('other', 'One line of a long reply\n'.repeat(30).trim());
    else this.#say('other', replies === 'identical' ? 'Noted.' : `Reply ${this.#rows.length}`);
  }

  #say(opens: HistoryRow['opens'], message: string) {
    this.#rows.push(...rowsOf(opens, message));
  }
}

function rowsOf(opens: HistoryRow['opens'], message: string): HistoryRow[] {
  return [...message.split('\n'), ''].map((text, index) => ({ text, opens: index === 0 ? opens : null }));
}
