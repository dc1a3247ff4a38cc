import type { Line, Phrase } from './line.ts';

/** What a panel says, in its border and inside it. */
export interface PanelView {
  /** A string is drawn as a `titlePhrase`. */
  title: string | Line;
  /** For the bottom border, on the right. A string is dim, and whatever is empty or false is left out. */
  notes?: (Phrase | string | false | null)[];
  focused?: boolean;
  lines?: Line[];
  /** The cells between the border and the lines: one, unless they bring a pointer of their own. */
  indent?: number;
}

/** The focused panel's title is bold as well as coloured, so that it stands out under NO_COLOR too. */
export function titlePhrase(text: string, focused = true): Phrase {
  return { text, bold: focused, tone: focused ? 'cyan' : 'plain' };
}
