import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { orElse } from '../../system/errors.ts';
import { dim, type Line, type Look, lineWidth, type Phrase, paragraph, wrapPhrases } from '../text/line.ts';

// Markdown as rows of phrases. What a terminal cannot draw, such as HTML or an image, stays as it was written.

const CODE: Look = { tone: 'cyan' };
const EMPHASIS = { strong: { bold: true }, em: { italic: true }, del: { strikethrough: true } };
/** With less room than this, a deeper list or quote stays as it was written. */
const NARROWEST_TEXT = 10;
/** A table that would need narrower columns than this is shown as a list of its rows. */
const NARROWEST_COLUMN = 12;
const COLUMN_GAP = dim(' │ ');

export function renderMarkdown(source: string, width: number): Line[] {
  // Two thousand nested quotes overflow the parser's stack.
  const tokens = orElse(
    null,
    (error) => error instanceof RangeError,
    () => Lexer.lex(source),
  );
  return tokens ? blockRows(tokens, width) : paragraph(source, width);
}

/** The start of an answer, which has been put on one line, without the marks of its headings and emphasis. */
export function plainPreview(preview: string): string {
  if (!/[#*_`~]/.test(preview)) return preview;
  const phrases = phrasesOf(Lexer.lexInline(preview.replace(/^#+ |(?<= )##+ /g, '')));
  return phrases.map(({ text }) => text).join('');
}

function phrasesOf(tokens: Token[], look: Look = {}): Line {
  return (tokens as MarkedToken[]).flatMap((token): Line => {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        return phrasesOf(token.tokens, { ...look, ...EMPHASIS[token.type] });
      case 'codespan':
        return [{ ...look, ...CODE, text: token.text }];
      case 'link':
        // A label must not hide where its link leads.
        return [
          ...phrasesOf(token.tokens, { ...look, underline: true }),
          dim(token.raw.startsWith('[') && token.text !== token.href ? ` (${token.href})` : ''),
        ];
      case 'escape':
        return [{ ...look, text: token.text }];
      default:
        return [{ ...look, text: token.raw }];
    }
  });
}

function blockRows(tokens: Token[], width: number): Line[] {
  return (tokens as MarkedToken[]).flatMap((token): Line[] => {
    if (width < NARROWEST_TEXT) return paragraph(token.raw.trimEnd(), width);
    switch (token.type) {
      case 'space':
        return /\n\s*\n/.test(token.raw) ? [[]] : [];
      case 'heading':
        return wrapPhrases(phrasesOf(token.tokens, { bold: true, underline: token.depth <= 2 }), width);
      case 'paragraph':
      case 'text':
        return wrapPhrases(phrasesOf(token.tokens ?? [token]), width);
      case 'code':
        return beside({ text: '  ' }, paragraph(token.text, width - 2, CODE));
      case 'blockquote':
        return beside(dim('│ '), blockRows(token.tokens, width - 2));
      case 'list':
        return token.items.flatMap((item) => itemRows(item, width));
      case 'table':
        return tableRows(token, width);
      case 'hr':
        return [[dim('─'.repeat(width))]];
      default:
        return paragraph(token.raw.trimEnd(), width);
    }
  });
}

function beside(gutter: Phrase, rows: Line[]): Line[] {
  return rows.map((row) => [gutter, ...row]);
}

/** An item keeps the number that it was given, since the operator may answer "do 3". */
function itemRows({ raw, tokens, task, checked, loose }: Tokens.ListItem, width: number): Line[] {
  const box = task && !loose ? `[${checked ? 'x' : ' '}] ` : '';
  const marker = `${/^\s*(\d+[.)])/.exec(raw)?.[1] ?? '•'} ${box}`;
  const content = tokens.filter(({ type }) => type !== 'checkbox');
  const [first = [], ...rest] = blockRows(content, width - marker.length);
  return [[{ text: marker }, ...first], ...beside({ text: ' '.repeat(marker.length) }, rest)];
}

/** The widest columns give way, and their cells wrap. */
function tableRows({ header, rows, align }: Tokens.Table, width: number): Line[] {
  const titles = header.map(({ tokens }) => phrasesOf(tokens, { bold: true }));
  const body = rows.map((cells) => cells.map(({ tokens }) => phrasesOf(tokens)));
  const natural = titles.map((_, x) =>
    Math.max(1, ...[titles, ...body].map((cells) => lineWidth(cells[x] ?? []))),
  );
  const room = width - COLUMN_GAP.text.length * (titles.length - 1);
  const fits = (most: number): boolean =>
    natural.reduce((sum, each) => sum + Math.min(each, most), 0) <= room;
  let most = width;
  while (most > NARROWEST_COLUMN && !fits(most)) most--;
  if (!fits(most))
    return (body.length > 0 ? body : [[]]).flatMap((cells, y) => [
      ...(y > 0 ? [[]] : []),
      ...titles.flatMap((title, x) => wrapPhrases([...title, dim(': '), ...(cells[x] ?? [])], width)),
    ]);

  const widths = natural.map((each) => Math.min(each, most));
  function rowsOf(cells: Line[]): Line[] {
    const wrapped = widths.map((each, x) => wrapPhrases(cells[x] ?? [], each));
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, y) =>
      widths.flatMap((each, x) => {
        const text = wrapped[x]?.[y] ?? [];
        const padding = { text: ' '.repeat(Math.max(each - lineWidth(text), 0)) };
        return [
          ...(x > 0 ? [COLUMN_GAP] : []),
          ...(align[x] === 'right' ? [padding, ...text] : [...text, padding]),
        ];
      }),
    );
  }
  return [
    ...rowsOf(titles),
    [dim(widths.map((each) => '─'.repeat(each)).join('─┼─'))],
    ...body.flatMap(rowsOf),
  ];
}
