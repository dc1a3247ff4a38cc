import { messageOf, Refusal } from '../errors.ts';
import type { Frame, PaneFacts } from '../screen/frame.ts';
import { oneLine } from '../screen/plain.ts';

type Fields = Record<string, unknown>;

/** Reads a saved frame. Its notes and its label are not looked at. */
export function parseFrame(json: string): Frame {
  const { ansi, pane, argv } = fieldsOf(parseJson(json), 'it');
  if (typeof ansi !== 'string') throw badFrame('"ansi" must be a string, the output of capture-pane -p -e');
  if (typeof argv !== 'string') throw badFrame('"argv" must be a string, with one command line a line');
  return { ansi, argv, pane: factsOf(fieldsOf(pane ?? {}, '"pane"')) };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json.replace(/^\ufeff/, ''));
  } catch (error) {
    throw badFrame(`it is not JSON (${oneLine(messageOf(error))})`);
  }
}

function fieldsOf(value: unknown, what: string): Fields {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw badFrame(`${what} must be a JSON object`);
  return value as Fields;
}

function factsOf(pane: Fields): PaneFacts {
  const count = (name: keyof PaneFacts): number | null => {
    const value = pane[name] ?? null;
    if (value === null || (typeof value === 'number' && Number.isInteger(value) && value >= 0)) return value;
    throw badFrame(`"pane.${name}" must be a whole number or null`);
  };
  const text = (name: keyof PaneFacts): string | null => {
    const value = pane[name] ?? null;
    if (value === null || typeof value === 'string') return value;
    throw badFrame(`"pane.${name}" must be a string or null`);
  };
  return {
    width: count('width'),
    height: count('height'),
    cursor_x: count('cursor_x'),
    cursor_y: count('cursor_y'),
    cursor_flag: count('cursor_flag'),
    alternate_on: count('alternate_on'),
    pane_in_mode: count('pane_in_mode'),
    pane_title: text('pane_title'),
    pane_current_command: text('pane_current_command'),
  };
}

function badFrame(why: string): Refusal {
  return new Refusal('bad-frame', `not a frame: ${why}`);
}
