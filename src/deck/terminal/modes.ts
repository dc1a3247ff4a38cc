/** What to write to set a mode of the terminal, and to undo it. */
type TerminalMode = [on: string, off: string];

export const SCREEN_MODES: TerminalMode[] = [
  ['\x1b[?1049h', '\x1b[?1049l'], // the alternate screen
  ['\x1b[?25l', '\x1b[?25h'], // no cursor
  ['\x1b[?7l', '\x1b[?7h'], // no wrapping, so that a row measured wrongly cannot scroll the screen
  ['\x1b[?2004h', '\x1b[?2004l'], // bracketed paste
  ['\x1b[?1006h', '\x1b[?1006l'], // mouse reports as text, at any column
  ['\x1b[?1000h', '\x1b[?1000l'], // clicks and the wheel
];

export const KEY_MODES: TerminalMode[] = [
  ['\x1b[>4;1m', '\x1b[>4m'], // Shift-Enter, as xterm and tmux report it
  ['\x1b[>1u', '\x1b[<u'], // and as the kitty protocol does
];

export function turnOn(modes: TerminalMode[]): string {
  return modes.map(([on]) => on).join('');
}

export function turnOff(modes: TerminalMode[]): string {
  return modes.reduce((undo, [, off]) => off + undo, '');
}
