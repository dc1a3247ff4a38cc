/** How a piece of text is coloured. These are the terminal's own colours, so the deck follows its theme. */
export type Tone = 'plain' | 'dim' | 'red' | 'green' | 'yellow' | 'magenta' | 'cyan';
