import type { Dialog, Effect, StandInAgent } from './agent.ts';
import { BEHAVIOURS } from './behaviours.ts';

export type Keystroke =
  | { key: 'paste' | 'text'; text: string }
  | { key: 'up' | 'down' }
  | { key: 'enter' | 'tab' | 'backspace' | 'clear' | 'interrupt' | 'escape' | 'page-up' | 'page-down' };

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const TOKEN = /^(?:\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+)/;
const UNFINISHED_ESCAPE = /^\x1b\[[0-?]*$/;

const NAMED: Record<string, Keystroke> = {
  '\r': { key: 'enter' },
  '\n': { key: 'text', text: '\n' },
  '\t': { key: 'tab' },
  '\x7f': { key: 'backspace' },
  '\b': { key: 'backspace' },
  '\x15': { key: 'clear' },
  '\x03': { key: 'interrupt' },
  '\x1b': { key: 'escape' },
  '\x1b[A': { key: 'up' },
  '\x1b[B': { key: 'down' },
  '\x1b[5~': { key: 'page-up' },
  '\x1b[6~': { key: 'page-down' },
};

/** Splits terminal input into keystrokes. `rest` is an unfinished one, to put before the next chunk. */
export function decodeKeys(input: string): { keystrokes: Keystroke[]; rest: string } {
  const keystrokes: Keystroke[] = [];
  let rest = input;
  while (rest && !UNFINISHED_ESCAPE.test(rest)) {
    if (rest.startsWith(PASTE_START)) {
      const end = rest.indexOf(PASTE_END);
      if (end < 0) break;
      keystrokes.push({ key: 'paste', text: rest.slice(PASTE_START.length, end).replace(/\r\n?/g, '\n') });
      rest = rest.slice(end + PASTE_END.length);
      continue;
    }
    const token = TOKEN.exec(rest)?.[0] ?? rest;
    if (token < ' ' || token === '\x7f') {
      const named = NAMED[token];
      if (named) keystrokes.push(named);
    } else {
      keystrokes.push({ key: 'text', text: token });
    }
    rest = rest.slice(token.length);
  }
  return { keystrokes, rest };
}

/** Gives a keystroke to whatever has the keyboard. */
export function press(agent: StandInAgent, keystroke: Keystroke): void {
  if (agent.exited) return;
  if (agent.view === 'filter') pressInFilter(agent, keystroke);
  else if (agent.dialog) pressInDialog(agent, agent.dialog, keystroke);
  else pressInBox(agent, keystroke);
}

function pressInFilter(agent: StandInAgent, keystroke: Keystroke): void {
  if ('text' in keystroke) {
    agent.filter += keystroke.text;
    agent.record('filtered', keystroke.text);
  } else if (keystroke.key === 'escape' || keystroke.key === 'enter') {
    agent.view = 'live';
    agent.filter = '';
  }
}

/** Arrows move the highlight and Enter confirms. A digit or a shortcut answers at once. */
function pressInDialog(agent: StandInAgent, { options }: Dialog, keystroke: Keystroke): void {
  if (keystroke.key === 'up' || keystroke.key === 'down') {
    agent.selected = (agent.selected + (keystroke.key === 'up' ? options.length - 1 : 1)) % options.length;
    return;
  }
  const key = keystroke.key === 'text' ? keystroke.text : keystroke.key;
  const effect = key === 'enter' ? options[agent.selected]?.effect : shortcutEffect(options, keystroke);
  if (!effect) return;
  agent.record('dialog-answered', key);
  agent.answerDialog(effect);
}

function shortcutEffect(options: Dialog['options'], keystroke: Keystroke): Effect | undefined {
  if (keystroke.key === 'escape') return 'deny';
  if (keystroke.key !== 'text') return undefined;
  if (keystroke.text.startsWith('y')) return 'allow';
  return options[Number(keystroke.text[0]) - 1]?.effect;
}

export function pressInBox(agent: StandInAgent, keystroke: Keystroke): void {
  switch (keystroke.key) {
    case 'paste':
      agent.paste(keystroke.text);
      break;
    case 'text':
      agent.box.push({ text: keystroke.text });
      break;
    case 'enter':
      if (agent.faults.swallowEnters) {
        agent.faults.swallowEnters -= 1;
        agent.record('enter-swallowed');
      } else {
        submit(agent, 'enter');
      }
      break;
    case 'tab':
      if (BEHAVIOURS[agent.kind].queuesOnTab) submit(agent, 'tab');
      break;
    case 'backspace':
      backspace(agent);
      break;
    case 'clear':
      clear(agent);
      break;
    case 'interrupt':
      if (agent.box.length > 0) clear(agent);
      else if (agent.turn) agent.interruptTurn();
      else agent.exit();
      break;
    case 'escape':
      if (agent.view === 'live') agent.interruptTurn();
      agent.view = 'live';
      break;
    case 'page-up':
      agent.view = 'scrolled';
      break;
    case 'page-down':
      agent.view = 'live';
      break;
  }
}

function backspace({ box }: StandInAgent): void {
  const last = box.pop();
  const text = last && !last.marker ? last.text.replace(/.$/su, '') : '';
  if (text) box.push({ text });
}

function clear(agent: StandInAgent): void {
  agent.record('cleared', agent.boxText);
  agent.box = [];
}

// Enter after `@name` or a backslash edits the text in some agents, by version and folder. Every stand-in does both.
function submit(agent: StandInAgent, key: 'enter' | 'tab'): void {
  const { queuesOnTab, secondEnterCuts } = BEHAVIOURS[agent.kind];
  const text = agent.boxText;
  if (!text.trim()) {
    if (!secondEnterCuts || agent.queue.length === 0) return;
    agent.endTurn('turn-cut');
    agent.takeQueued();
  } else if (agent.isMentioning) {
    agent.box = [{ text: text.replace(/@\S*$/, '@notes.txt ') }];
    agent.record('mention-completed', text);
  } else if (text.endsWith('\\') && !agent.box.at(-1)?.marker) {
    agent.box = [{ text: `${text.slice(0, -1)}\n` }];
    agent.record('line-continued', text);
  } else if (/^\/?(?:exit|quit)$/.test(text.trim())) {
    agent.box = [];
    agent.exit();
  } else if (/^[!/]/.test(text)) {
    agent.box = [];
    agent.runCommand(text);
  } else {
    if (queuesOnTab && key === 'enter') agent.endTurn('turn-cut');
    agent.send();
  }
}
