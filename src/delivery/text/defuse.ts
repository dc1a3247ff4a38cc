const PREFIX = 'Note: ';

/** A shell escape, a slash command, a hand-off to the cloud; a word that quits; a lone answer to a dialog. */
const ACTS_ON_START = /^[!/&]|^(?:exit|quit|:w?q!?|[\d?yn])$/i;
/** A last word that opens a picker (file, skill, emoji, issue, command), or a backslash that eats the Enter. */
const ACTS_ON_END = /@\S*$|^["'([]?[$:#/]\S*$|\\$/;

interface Options {
  slash?: boolean | undefined;
  garblesTabs?: boolean | undefined;
}

export interface Defused {
  text: string;
  /** What was added and why, for the receipt. */
  notes: string[];
}

/**
 * Adds the least that makes an agent read the text rather than act on it. Whether a picker opens depends on
 * what matches there, so each risk is treated as real in every agent.
 */
export function defuse(text: string, { slash, garblesTabs }: Options = {}): Defused {
  const isCommand = slash && text.startsWith('/');
  const prefixed = !isCommand && ACTS_ON_START.test(text.trim());
  const spaced = ACTS_ON_END.test(text.slice(-300).split(/\s/).at(-1) ?? '');
  const untabbed = garblesTabs ? text.replaceAll('\t', '    ') : text;
  return {
    text: `${prefixed ? PREFIX : ''}${untabbed}${spaced ? ' ' : ''}`,
    notes: [
      ...(untabbed === text ? [] : ['tabs were typed as spaces, since this agent cannot show them']),
      ...(prefixed
        ? [`"${PREFIX}" was put first, so that the agent reads the text and does not run it`]
        : []),
      ...(spaced ? ['a space was put last, so that the last word cannot take the Enter'] : []),
    ],
  };
}
