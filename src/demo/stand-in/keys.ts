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
