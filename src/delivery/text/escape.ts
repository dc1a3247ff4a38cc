import type { InputSettings } from '../../agents/input.ts';

const PREFIX = 'Note: ';

/** A shell escape, a slash command, a hand-off to the cloud; a word that quits; a lone answer to a dialog. */
const ACTS_ON_START = /^[!/&]|^(?:exit|quit|:w?q!?|[\d?yn])$/i;
/** A last word that opens a picker (file, skill, emoji, issue, command), or a backslash that eats the Enter. */
const ACTS_ON_END = /@\S*$|^["'([]?[$:#/]\S*$|\\$/;

/** Draws nothing, survives trimming, and is in no file's name. */
const WORD_JOINER = '\u2060';

interface Options extends Pick<InputSettings, 'commands' | 'garblesTabs' | 'completesMentions'> {
  slash?: boolean | undefined;
}

export interface Escaped {
  text: string;
  /** What was added and why, for the receipt. */
  notes: string[];
}

export function needsPrefix(text: string, slash = false, commands?: RegExp): boolean {
  const acts = (pattern: RegExp | undefined): boolean => pattern?.test(text.trim()) ?? false;
  return !(slash && text.startsWith('/')) && (acts(ACTS_ON_START) || acts(commands));
}

/**
 * Adds the least that makes an agent read the text rather than act on it. Whether a picker opens depends on
 * what matches there, so each risk is treated as real in every agent.
 */
export function escapeText(
  text: string,
  { slash, commands, garblesTabs, completesMentions }: Options = {},
): Escaped {
  const prefixed = needsPrefix(text, slash, commands);
  const lastWord = text.slice(-300).split(/\s/).at(-1) ?? '';
  const spaced = ACTS_ON_END.test(lastWord);
  const joined = completesMentions && /^@\S/.test(lastWord);
  const untabbed = garblesTabs ? text.replaceAll('\t', '    ') : text;
  return {
    text: `${prefixed ? PREFIX : ''}${untabbed}${joined ? WORD_JOINER : ''}${spaced ? ' ' : ''}`,
    notes: [
      ...(untabbed === text ? [] : ['tabs were typed as spaces, since this agent cannot show them']),
      ...(prefixed
        ? [`"${PREFIX}" was put first, so that the agent reads the text and does not run it`]
        : []),
      ...(joined ? ['an invisible U+2060 ends the last word, so that it is not swapped for a file'] : []),
      ...(spaced ? ['a space was put last, so that the last word cannot take the Enter'] : []),
    ],
  };
}
