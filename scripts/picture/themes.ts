import type { Colour } from '../../src/system/ansi/style.ts';

export interface Theme {
  foreground: string;
  background: string;
  border: string;
  /** The terminal's own sixteen. */
  palette: string[];
}

export const DARK: Theme = {
  foreground: '#e6edf3',
  background: '#0d1117',
  border: '#3d444d',
  palette: [
    ...['#484f58', '#ff7b72', '#3fb950', '#d29922', '#58a6ff', '#d2a8ff', '#39c5cf', '#b1bac4'],
    ...['#6e7681', '#ffa198', '#56d364', '#e3b341', '#79c0ff', '#e2c5ff', '#56d4dd', '#ffffff'],
  ],
};

export const LIGHT: Theme = {
  foreground: '#1f2328',
  background: '#ffffff',
  border: '#d1d9e0',
  palette: [
    ...['#24292f', '#cf222e', '#116329', '#9a6700', '#0969da', '#8250df', '#1b7c83', '#6e7781'],
    ...['#57606a', '#a40e26', '#1a7f37', '#bf8700', '#218bff', '#a475f9', '#3192aa', '#8c959f'],
  ],
};

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

function hex(channels: number[]): string {
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

/** After the sixteen come xterm's 6×6×6 cube, and then its 24 greys. */
export function resolve(colour: NonNullable<Colour>, { palette }: Theme): string {
  if (typeof colour === 'string') return colour;
  if (colour >= 232) return hex(Array(3).fill(8 + 10 * (colour - 232)));
  return (
    palette[colour] ?? hex([36, 6, 1].map((step) => CUBE_LEVELS[Math.floor((colour - 16) / step) % 6] ?? 0))
  );
}
