import type { Frame } from '../../system/ansi/frame.ts';
import { escapeRegExp, withoutWhitespace } from '../../system/text.ts';
import { classifyAs } from '../classify.ts';
import { wordsOf } from '../echoes.ts';
import type { Table } from '../format/merge.ts';
import { boxHolds, isMarker } from '../pasted.ts';
import type { Profile } from '../profile.ts';
import { HAS_STYLE } from '../screen/draft.ts';
import { pageWithBox } from '../screen/page.ts';
import { anyOf, isSymbol, leadLike, like, profileFrom, startLike } from './patterns.ts';
import { markerOf, type Paste, type Recording, rowsIn } from './recording.ts';

/** Longer than any marker of a folded paste. */
export const MAX_MARKER_CHARS = 120;

const FIRST_WORDS = /^\s*([^\s\p{L}]+ )*\S+( \p{L}+){0,2}/u;

/** A marker text as a screen draws it, with what stands on each side of its rows. */
interface Sighting {
  above: string[];
  leads: string[];
  tails: string[];
  below: string[];
}

/** The tables `boxes`, `placeholder` and `input`. Undefined where no form reads the first marker text back. */
export function learnBox(recording: Recording): Table | undefined {
  const forms = formsFor(recording);
  if (!forms) return undefined;
  const { pastes, turns, empty, setAside, mangles } = recording;
  const profile = profileFrom(tableOf(forms));
  const drafts = [...pastes, ...turns];
  const all = drafts.flatMap((paste) => markersFor(profile, paste));
  // Nanocoder can lose the start of a paste. Its marker then has the wrong size, and must not pass as one with none.
  const sized = all.flatMap(([pattern, name]) => (name === 'unsized' ? [] : withoutSize(pattern)));
  const folds = new Map(all.filter(([pattern, name]) => name !== 'unsized' || !sized.includes(pattern)));
  const markers = Object.fromEntries([...folds].map(([pattern, name], at) => [`${name}_${at + 1}`, pattern]));
  return {
    ...tableOf(forms),
    placeholder: placeholderOf(profile, empty, pastes),
    input: { markers, ...((setAside || mangles) && { max_paste: largestOf(drafts) }) },
  };
}

/** Adds a form of box for each marker text that the forms so far do not read. */
function formsFor(recording: Recording): Table[] | undefined {
  const { pastes } = recording;
  let forms: Table[] = [];
  const read: Paste[] = [];
  // Two lines come first, since one shows no gutter.
  for (const paste of [...pastes.slice(1, 2), ...pastes]) {
    const seen = sight(paste, recording);
    const options = [forms, ...(seen ? waysToRead(seen, forms) : [])];
    const fitting = options.find((option) => option.length > 0 && readsAll(option, [...read, paste]));
    if (!fitting) continue;
    forms = fitting;
    read.push(paste);
  }
  return read.some((paste) => paste === pastes[0]) ? forms : undefined;
}

function readsAll(forms: Table[], pastes: Paste[]): boolean {
  const profile = profileFrom(tableOf(forms));
  return pastes.every((paste) => holds(profile, paste) || foldIn(profile, paste));
}

function largestOf(pastes: Paste[]): string[] {
  const most = (size: (text: string) => number): number => Math.max(...pastes.map(({ text }) => size(text)));
  return [`${most((text) => text.split('\n').length)} lines`, `${most((text) => text.length)} chars`];
}

/** Whether the box drew this text's lines side by side, or folded it to a marker of another size. */
export function isMangled(paste: Paste, recording: Recording): boolean {
  const lines = paste.text.split('\n');
  const isJoined =
    lines.length > 1 && rowsIn(paste.shown).some((row) => lines.every((line) => row.includes(line)));
  const table = learnBox(recording);
  if (!table) return isJoined;
  const profile = profileFrom(table);
  const { draft } = classifyAs(profile, paste.shown);
  return !holds(profile, paste) && (isJoined || isMarker(draft ?? '', profile.input));
}

/** Whether a send would find this text in the box. */
export function holds(profile: Profile, { text, shown }: Paste): boolean {
  const size = `${shown.pane.width}x${shown.pane.height}`;
  return boxHolds({ tick: 0, size, reading: classifyAs(profile, shown), input: profile.input }, text);
}

function tableOf(forms: Table[]): Table {
  const named = forms.map((form, at) => [at === 0 ? 'main' : `other_${at}`, form]);
  return { boxes: Object.fromEntries(named), placeholder: { styles: [] } };
}

function sight({ shown }: Paste, recording: Recording): Sighting | undefined {
  const [{ mark }, marker] = [recording, markerOf(recording)];
  const rows = rowsIn(shown);
  const end = rows.findLastIndex((row) => row.includes(mark)) + 1;
  const first = rows.slice(0, end).findLastIndex((row) => !row.includes(mark)) + 1;
  if (end === 0) return undefined;
  const own = rows.slice(first, end);
  const leadOf = (row: string): string =>
    row.includes(marker) ? row.slice(0, row.indexOf(marker)) : row.replace(/\w.*/, '');
  const tails = own.map((row) => row.slice(row.lastIndexOf(mark)).replace(/^\w+( \w+)?\s*/, ''));
  return { above: rows.slice(0, first), leads: own.map(leadOf), tails, below: rows.slice(end) };
}

/** Lists of forms that may read this text too, the simplest first. */
function waysToRead(seen: Sighting, forms: Table[]): Table[][] {
  const margin = marginOf(seen, forms);
  const shapes = shapesOf(seen, { ...margin, max_rows: heightOf(forms) });
  const added = (shape: Table): Table[] => [...forms, shape];
  // A box that is full scrolls, and shows only the end of the text.
  const full = { max_rows: seen.leads.length };
  return [
    ...shapes.map(added),
    forms.map((form) => ({ ...form, ...margin, ...full })),
    ...shapes.map((shape) => added({ ...shape, ...full })),
    added({ ...margin, ...lastRowOf(seen) }),
  ];
}

/** What may bound the box: two edges, a bottom edge, or only the rows around it. */
function shapesOf(seen: Sighting, known: Table): Table[] {
  const { above, leads, below } = seen;
  const gutter = gutterOf(seen);
  const box = { prompt: `/^${leadLike(leads[0] ?? '')}/`, gutter: `/${gutter}/`, ...known };
  const top = edgeLike(above.at(-1));
  const outside = below.find((row) => row !== '' && !new RegExp(gutter).test(row));
  const [bottom, paddedBottom] = [edgeLike(below[0]), edgeLike(outside)];
  const bare = { ...box, above: top };
  return [
    ...(top && bottom ? [{ top, bottom, ...box }] : []),
    ...(paddedBottom ? [{ bottom: paddedBottom, ...box }] : []),
    { ...bare, ...followedBy(outside) },
    { ...bare, indented_footer: true, ...followedBy(below.find(Boolean)) },
    ...railOf(seen, known),
  ];
}

/** Nanocoder's box is a rail with no prompt, and an empty row of that rail on each side of the text. */
function railOf({ above, leads: [lead = ''], below }: Sighting, known: Table): Table[] {
  const padding = lead.trimEnd();
  if (!padding || above.at(-1) !== padding || below[0] !== padding) return [];
  const [row, empty] = [`/^${like(lead)}(?=.*\\S)/`, `/^${like(padding)}$/`];
  return [{ ...known, prompt: row, gutter: row, above: empty, below: empty }];
}

/** Where the box outgrows the screen, or its last row has a border of its own, only that row can be found. */
function lastRowOf(seen: Sighting): Table {
  return {
    gutter: `/${gutterOf(seen)}/`,
    prompt: `/^${leadLike(seen.leads.at(-1) ?? '')}(?=\\S)/`,
    above: `/^${leadLike(seen.leads.at(-2) ?? '')}/`,
    ...followedBy(seen.below.find(Boolean)),
    max_rows: 1,
  };
}

/** A text of one row shows none, so it is guessed: `│   ` for the prompt `│ > `. */
function gutterOf({ leads: [prompt = '', ...further] }: Sighting): string {
  const blanked = prompt.replace(/\S+(?= *$)/, (sign) => ' '.repeat(sign.length));
  return `^${anyOf((further.length > 0 ? further : [blanked]).map((lead) => leadLike(lead)))}`;
}

function marginOf({ tails }: Sighting, forms: Table[]): Table {
  const margins = [
    ...tails.filter(Boolean).map((tail) => like(tail).replace(/ \{\d+\}/g, ' +')),
    ...forms.flatMap(({ margin }) => (margin ? String(margin).slice(1, -2) : [])),
  ];
  return margins.length > 0 ? { margin: `/${anyOf(margins)}$/` } : {};
}

function heightOf(forms: Table[]): unknown {
  return forms.find(({ max_rows }) => Number(max_rows) > 1)?.max_rows;
}

/** The pattern for a row such as `╭────`. Undefined for any other row. */
function edgeLike(row = ''): string | undefined {
  return isSymbol(row) && /(\S)\1\1/.test(row) ? `/^${startLike(row)}/` : undefined;
}

function followedBy(row: string | undefined): Table {
  return row ? { below: `/^${startLike(row)}/` } : { never_below: '/\\S/' };
}

/** What the box shows in place of this text, if that is no part of the text. */
function foldIn(profile: Profile, { text, shown }: Paste): string | undefined {
  const { draft } = classifyAs(profile, shown);
  if (!draft || draft.length > MAX_MARKER_CHARS || draft.includes('\n')) return undefined;
  const isLong = text.includes('\n') || text.length > MAX_MARKER_CHARS;
  const rest = wordsOf(draft);
  return isLong && (rest.length < 4 || !wordsOf(text).includes(rest)) ? draft : undefined;
}

/** The patterns for a folded paste, each with the name for what one of its numbers counts. */
function markersFor(profile: Profile, paste: Paste): [string, string][] {
  const fold = foldIn(profile, paste);
  if (!fold) return [];
  const { text } = paste;
  const lines = text.split('\n').length;
  const sizes = { chars: text.length, lines, newlines: lines - 1 };
  // Cline's marker quotes the start of the text.
  const quoted = [...text]
    .map((_, at) => text.slice(0, at).replaceAll('\n', ' '))
    .findLast((head) => head.length > 3 && fold.includes(head));
  const pieces = (quoted ? fold.replace(quoted, '\0') : fold).split(/(\d[\d,]*)/);
  const placeOf = (size: number): number =>
    pieces.findLastIndex((piece) => piece.replaceAll(',', '') === String(size));
  const [name = 'unsized', size = -1] =
    Object.entries(sizes).find(([, each]) => each > 1 && placeOf(each) >= 0) ?? [];
  const sourceOf = (piece: string, at: number): string => {
    if (at % 2 === 0) return escapeRegExp(withoutWhitespace(piece));
    return at === placeOf(size) ? '([\\d,]+)' : '\\d+';
  };
  const source = pieces.map(sourceOf).join('').replace('\0', '.*');
  // With white space removed, `#2 1200 chars` could be split anywhere, so each length of the count gets an entry.
  return [1, 2, 3].map((digits) => [`/^${source.replace('\\d+(', `\\d{${digits}}(`)}$/`, name]);
}

/** The pattern as it would be if none of its numbers were a size. */
function withoutSize(pattern: string): string {
  return pattern.replace(/\\d\{\d\}\(/, '\\d+(').replace('([\\d,]+)', '\\d+');
}

function placeholderOf(profile: Profile, empty: Frame[], pastes: Paste[]): Table {
  const stylesIn = (frame: Frame) =>
    (pageWithBox(profile, frame).box?.lines[0]?.spans ?? [])
      .filter(({ text, style }) => text.trim() !== '' && !style.inverse)
      .map(({ style }) => style);
  const typed = pastes.slice(0, 2).flatMap(({ shown }) => stylesIn(shown));
  const styles = Object.entries(HAS_STYLE)
    // A suggestion is dim in most agents, and may come only later.
    .filter(([name, has]) => !typed.some(has) && (name === 'dim' || empty.flatMap(stylesIn).some(has)))
    .map(([name]) => name);
  const styled = { ...profile, placeholder: { ...profile.placeholder, styles } } as Profile;
  // What follows the first words is often an example, which changes.
  const starts = empty
    .filter((frame) => classifyAs(styled, frame).draft)
    .flatMap((frame) => pageWithBox(styled, frame).box?.lines[0]?.text.match(FIRST_WORDS)?.[0] ?? []);
  return { styles, ...(starts.length > 0 && { outline: `/^${anyOf(starts.map(like))}/` }) };
}
