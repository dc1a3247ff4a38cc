import { type InputSettings, isTooLong } from '../agents/profile.ts';
import { Refusal } from '../system/errors.ts';
import { shellQuote, stripControls } from '../system/text.ts';
import { escapeMentions, type Folder, isTakenForFiles } from './mentions.ts';
import { MAX_TEXT_BYTES } from './message.ts';
import type { SendRequest } from './request.ts';

const PREFIX = 'Note: ';
/** A shell escape, a slash command, a hand-off to the cloud; a word that quits; a lone answer to a dialog. */
const ACTS_ON_START = /^[!/&]|^(?:exit|quit|:w?q!?|[\d?yn])$/i;
/** A last word that opens a picker (file, skill, emoji, issue, command), or a backslash that eats the Enter. */
const ACTS_ON_END = /@\S*$|^["'([]?[$:#/]\S*$|\\$/;

interface Options
  extends Pick<InputSettings, 'commands' | 'garblesTabs' | 'completesMentions' | 'respacesMentions'> {
  menuCommands?: InputSettings['menuCommands'] | undefined;
  folder?: Folder | undefined;
  slash?: boolean | undefined;
}

interface Escaped {
  text: string;
  /** What was added and why, for the receipt. */
  notes: string[];
}

/** The text as it is recorded and typed: nothing in it can end a paste or press a key. */
export function cleanText(raw: string): string {
  if (Buffer.byteLength(raw) > MAX_TEXT_BYTES) {
    throw new Refusal(
      'too-long',
      "The text is over the limit of 1 MiB. Save it to a file, and send the file's path instead.",
    );
  }
  const unixLines = raw.replace(/^\ufeff+/, '').replace(/\r+\n|\r/g, '\n');
  const text = withoutFinalNewlines(stripControls(unixLines).toWellFormed());
  if (!/[^\s\p{Cf}]/u.test(text)) {
    throw new Refusal('empty-text', 'The text is empty. Give it as an argument, with -f FILE, or on stdin.');
  }
  return text;
}

/** A loop, because `/\n+$/` takes quadratic time on a long run of blank lines. */
function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end -= 1;
  return text.slice(0, end);
}

/** What is typed for a request: its text made harmless and signed, or one line that points to it. */
export function typedTextFor(
  request: SendRequest,
  input: InputSettings | undefined,
  /** Null for a recipient that cannot run it. */
  readback: string | null,
  id: string,
  folder?: Folder,
): Escaped & { isPointer: boolean } {
  const { text, from, slash, noType } = request;
  const escaped = escapeText(text, { ...input, slash, folder });
  const whole = escaped.text + signatureOf(request, readback);
  if (!noType && !isTooLong(input, whole)) return { ...escaped, text: whole, isPointer: false };
  if (readback === null) throw cannotRead(noType ? undefined : input);
  return {
    text: `You have a message from ${from}. Run this to read it: ${readback} read ${id}`,
    notes: noType
      ? []
      : ['it is longer than the agent takes whole, so its read command is typed in its place'],
    isPointer: true,
  };
}

/** The line below an agent's message that names it, and says how to answer. Empty for any other message. */
export function signatureOf(
  { text, slash, replyTo, passesReplyOn }: Omit<SendRequest, 'from' | 'senderKey'>,
  readback: string | null,
): string {
  if (replyTo === undefined || (slash && text.startsWith('/'))) return '';
  // Told to send its answer, an obedient model does, and its final reply is then only "Sent."
  const advice = passesReplyOn
    ? ' Your final reply is passed on to it, so do not send it yourself.'
    : readback && ` To answer, run: ${readback} send ${shellQuote(replyTo)} 'your answer'`;
  return `\n(From the agent ${replyTo}.${advice ?? ''})`;
}

function cannotRead(input: InputSettings | undefined): Refusal {
  const limits = Object.entries(input?.maxPaste ?? {}).map(([unit, most]) => `${most} ${unit}`);
  const remedy =
    input === undefined
      ? 'Send it without --no-type'
      : `This one takes ${limits.join(' and ')} at most: send the text in parts, or put it in a file there`;
  return new Refusal(
    'cannot-read',
    `Nothing was sent: a tracked agent cannot run \`readback read\`. ${remedy}.`,
  );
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
  { slash, commands, menuCommands, garblesTabs, folder, ...quirks }: Options = {},
): Escaped {
  // With no space after it, since that would close the menu. The menu lists no alias.
  const [command] = (slash && menuCommands?.find((names) => names.includes(text.trim()))) || [];
  if (command) return { text: command, notes: command === text.trim() ? [] : [`it was typed as ${command}`] };
  const isCommand = slash && text.startsWith('/');
  const prefixed =
    needsPrefix(text, slash, commands) || (!isCommand && isTakenForFiles(text, quirks, folder));
  const lastWord = text.slice(-300).split(/\s/).at(-1) ?? '';
  const spaced = ACTS_ON_END.test(lastWord);
  const untabbed = garblesTabs ? text.replaceAll('\t', '    ') : text;
  const whole = `${prefixed ? PREFIX : ''}${untabbed}`;
  // The arguments of a command are the agent's to read as it likes.
  const escaped = isCommand ? whole : escapeMentions(whole, quirks, folder);
  return {
    text: `${escaped}${spaced ? ' ' : ''}`,
    notes: [
      ...(untabbed === text ? [] : ['tabs were typed as spaces, since this agent cannot show them']),
      ...(prefixed
        ? [`"${PREFIX}" was put first, so that the agent reads the text and does not run it`]
        : []),
      ...(escaped === whole
        ? []
        : ['a backslash was put before an @, so that the agent does not take it for a file']),
      ...(spaced ? ['a space was put last, so that the last word cannot take the Enter'] : []),
    ],
  };
}
