type TerminalMode = [on: string, off: string];

const SCREEN: TerminalMode[] = [
  ['\x1b[?1049h', '\x1b[?1049l'], // the alternate screen
  ['\x1b[?25l', '\x1b[?25h'], // no cursor
  ['\x1b[?7l', '\x1b[?7h'], // no wrapping, so that a row measured wrongly cannot scroll the screen
  ['\x1b[?2004h', '\x1b[?2004l'], // bracketed paste
  ['\x1b[?1006h', '\x1b[?1006l'], // mouse reports as text, at any column
  ['\x1b[?1000h', '\x1b[?1000l'], // clicks and the wheel
];

const EXTENDED_KEYS: TerminalMode[] = [
  ['\x1b[>4;1m', '\x1b[>4m'], // Shift-Enter, as xterm and tmux report it
  ['\x1b[>1u', '\x1b[<u'], // and as the kitty protocol does
];

/** What to write to set some modes, and to undo them. */
interface Switch {
  on: string;
  off: string;
}

function switchOf(modes: TerminalMode[]): Switch {
  return {
    on: modes.map(([on]) => on).join(''),
    off: modes.reduce((undo, [, off]) => off + undo, ''),
  };
}

export const SCREEN_MODES: Switch = switchOf(SCREEN);
export const KEY_MODES: Switch = switchOf(EXTENDED_KEYS);
