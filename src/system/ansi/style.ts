/** An index into the terminal's 256 colours, or a true colour. null is the terminal's default. */
export type Colour = number | `#${string}` | null;

export interface Style {
  readonly fg: Colour;
  readonly bg: Colour;
  readonly bold: boolean;
  readonly dim: boolean;
  readonly italic: boolean;
  readonly underline: boolean;
  readonly inverse: boolean;
}

export const PLAIN: Style = {
  fg: null,
  bg: null,
  bold: false,
  dim: false,
  italic: false,
  underline: false,
  inverse: false,
};

const CHANGES: Record<number, Partial<Style>> = {
  0: PLAIN,
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  21: { underline: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  39: { fg: null },
  49: { bg: null },
};
for (let index = 0; index < 8; index++) {
  CHANGES[30 + index] = { fg: index };
  CHANGES[40 + index] = { bg: index };
  CHANGES[90 + index] = { fg: index + 8 };
  CHANGES[100 + index] = { bg: index + 8 };
}

/** The style after an SGR sequence with these parameters, such as `1;38;5;208` or `38:2::255:128:0`. */
export function applySgr(style: Style, parameters: string): Style {
  const next = { ...style };
  const rest = parameters.split(';');
  while (rest.length > 0) {
    const [code = 0, ...details] = (rest.shift() ?? '').split(':').map(Number);
    if (code === 38 || code === 48 || code === 58) {
      const colour = colourOf(
        details.length > 0 ? details : rest.splice(0, rest[0] === '2' ? 4 : 2).map(Number),
      );
      if (code === 38) next.fg = colour;
      if (code === 48) next.bg = colour;
    } else {
      Object.assign(next, CHANGES[code === 4 && details[0] === 0 ? 24 : code]);
    }
  }
  return next;
}

function colourOf([model, ...values]: number[]): Colour {
  if (values.some((value) => value > 255)) return null;
  if (model === 5) return values[0] ?? null;
  if (model !== 2 || values.length < 3) return null;
  // The colon form may name a colour space before the three channels.
  const channels = values.length > 3 ? values.slice(1, 4) : values;
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

export function channelsOf(colour: `#${string}`): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}

/** The escape sequence that sets exactly this style, whatever came before. */
export function toSgr(style: Style): string {
  const codes = [
    style.bold && 1,
    style.dim && 2,
    style.italic && 3,
    style.underline && 4,
    style.inverse && 7,
    colourCode(style.fg, 30),
    colourCode(style.bg, 40),
  ];
  return `\x1b[${[0, ...codes.filter(Boolean)].join(';')}m`;
}

function colourCode(colour: Colour, base: 30 | 40): string | number | null {
  if (colour === null) return null;
  if (typeof colour === 'string') return `${base + 8};2;${channelsOf(colour).join(';')}`;
  if (colour < 8) return base + colour;
  return colour < 16 ? base + 52 + colour : `${base + 8};5;${colour}`;
}
