import type { FAILURES } from '../format/history.ts';
import { allIn, timeOf } from './record.ts';

/** What a record says of the course of a turn. Every format turns its records into these, and nothing else. */
export type TranscriptEvent = {
  /** The latest time at which the agent can have made the record, where it says. */
  at: number | undefined;
  /** Gemini writes a message again whenever it changes. The last record with an id stands for all of them. */
  id?: string;
} & (
  | { is: 'prompt'; kind: PromptKind; text: string }
  | { is: 'words'; kind: WordsKind; text: string }
  // It separates a remark such as "Let me check" from the answer that follows. `text` is one in the same record.
  | { is: 'tool-call'; text?: string }
  // Something goes on in the background. A wake-up is due at `dueAt`.
  | { is: 'task-started'; task: string; kind: TaskKind; dueAt?: number | undefined }
  | { is: 'task-ended'; task: string; how: TaskEnd }
  // The agent is told of these tasks, or goes on with its goal. If its turn was over, another begins.
  // With no task named, it is told of those that have just ended.
  | { is: 'report'; kind: PromptKind; tasks: string[] }
  // An error that the agent will try again.
  | { is: 'retry'; text: string }
  // Words or a tool call take an end back, so an error that is retried unannounced may be given as `failed`.
  | ({ is: 'end'; kind: EndKind; text: string } & Failure)
  // A hook turned a prompt away. `prompt` is empty where the record does not repeat it.
  | { is: 'refusal'; text: string; prompt: string }
  // The conversation was taken back. Gemini also does that by itself, around an error or an interrupt.
  | { is: 'rewind'; mayBeAutomatic?: true }
  // No turn runs any more.
  | { is: 'idle'; hasSubagents: boolean }
  // `start`: a turn begins, ahead of its prompt. `progress`: a sign of life, such as a tool's result.
  // `compaction`: the agent's own. `resumes`: it will go on by itself once its usage limit has ended.
  | { is: 'start' | 'progress' | 'compaction' | 'resumes' }
);

/** What a record says of a failure, beyond its words. */
interface Failure {
  failure?: (typeof FAILURES)[number] | 'other' | undefined;
  /** When a usage limit ends. */
  resetsAt?: number | undefined;
  resumes?: boolean;
}

/** A `goal` has the agent start turn after turn. A workflow counts as a `subagent`. */
export type TaskKind = 'shell' | 'subagent' | 'goal' | 'wakeup';

/** `reports`: the agent may now be woken for it. */
type TaskEnd = 'done' | 'stopped' | 'reports';

/**
 * - `new` starts a turn, and `joined` goes into the one that runs. `unmarked` may do either.
 * - `command` starts no turn, as `/status`.
 */
export type PromptKind = 'new' | 'joined' | 'unmarked' | 'command';

/**
 * - `message`: whole paragraphs. An `end` will tell whether they are the last.
 * - `chunk`: the same, but it may break off in mid-word.
 * - `maybe-last`: no `end` will tell, so they are the answer once the agent rests.
 * - `cut`: the start of a reply that was interrupted.
 * - `unrecorded`: words that the agent drew, and left out of its transcript.
 */
export type WordsKind = 'message' | 'chunk' | 'maybe-last' | 'cut' | 'unrecorded';

/**
 * - `aborted`: an interrupt or an exit in mid-turn, which the agent records alike.
 * - `command`: a command has printed its output. With a text, it failed.
 * - `unknown`: an end of a kind that the format does not know.
 */
export type EndKind = 'answered' | 'failed' | 'interrupted' | 'aborted' | 'command' | 'unknown';

/** A conversation has one goal at a time. */
export const GOAL = 'goal';

export function mark(
  is: 'start' | 'progress' | 'compaction' | 'resumes' | 'rewind',
  time: unknown,
): TranscriptEvent[] {
  return [{ is, at: timeOf(time) }];
}

export function toolCall(time: unknown, text = ''): TranscriptEvent[] {
  return [{ is: 'tool-call', text, at: timeOf(time) }];
}

/** None with no id. */
export function taskStarted(kind: TaskKind, task: string | undefined, time: unknown): TranscriptEvent[] {
  return task ? [{ is: 'task-started', kind, task, at: timeOf(time) }] : [];
}

export function wakeupSet(task: string, due: unknown, time: unknown): TranscriptEvent[] {
  return [{ is: 'task-started', kind: 'wakeup', task, dueAt: timeOf(due), at: timeOf(time) }];
}

/** None with no id. */
export function taskEnded(how: TaskEnd, task: string | undefined, time: unknown): TranscriptEvent[] {
  return task ? [{ is: 'task-ended', how, task, at: timeOf(time) }] : [];
}

export function report(tasks: string[], time: unknown, kind: PromptKind = 'unmarked'): TranscriptEvent[] {
  return [{ is: 'report', kind, tasks, at: timeOf(time) }];
}

/** The report that ends these tasks. */
export function lastReport(tasks: string[], time: unknown, kind?: PromptKind): TranscriptEvent[] {
  return [...tasks.flatMap((task) => taskEnded('reports', task, time)), ...report(tasks, time, kind)];
}

/** A `<task-notification>`, as Claude and Qwen write it. A monitor sends one for each line that it reads. */
export function notification(kind: PromptKind, text: string, time: unknown): TranscriptEvent[] {
  const isLast = /<status>(?!running)/.test(text);
  return (isLast ? lastReport : report)(allIn(text, /<task-id>([^<]+)/g), time, kind);
}

/** None for an empty text. */
export function prompt(kind: PromptKind, text: string, time: unknown): TranscriptEvent[] {
  return text ? [{ is: 'prompt', kind, text, at: timeOf(time) }] : [];
}

/** None for an empty text. */
export function words(kind: WordsKind, text: string, time: unknown): TranscriptEvent[] {
  return text ? [{ is: 'words', kind, text, at: timeOf(time) }] : [];
}

export function end(kind: EndKind, time: unknown, cause = ''): TranscriptEvent[] {
  return [{ is: 'end', kind, text: cause.trim(), at: timeOf(time) }];
}

export function failed(
  time: unknown,
  cause: string,
  failure: Failure['failure'],
  resetsAt?: number,
): TranscriptEvent[] {
  return [{ is: 'end', kind: 'failed', text: cause.trim(), failure, resetsAt, at: timeOf(time) }];
}

/** How a reply ends its turn, by the reason that its provider gave. Agents pass these on much as they are. */
export function endFor(reason: string, time: unknown): TranscriptEvent[] {
  if (/^(|tool[_-]?(use|calls))$/i.test(reason)) return [];
  if (/^(end_turn|stop|stop_sequence)$/.test(reason)) return end('answered', time);
  if (isOutputLimit(reason)) return failed(time, 'the reply reached its output limit', 'cut');
  if (/^(refusal|content[_-]filter)$/.test(reason)) return failed(time, 'a filter stopped the reply', 'cut');
  if (reason === 'model_context_window_exceeded') return failed(time, 'the context is full', 'context');
  return end('unknown', time, `its turn ended with "${reason}"`);
}

/** A stop hook sends the agent on, so its words so far have closed a turn. */
export function sentOn(time: unknown): TranscriptEvent[] {
  return [...end('answered', time), { is: 'retry', text: '', at: timeOf(time) }];
}

export function isOutputLimit(reason: string): boolean {
  return /^(length|max_tokens)/.test(reason);
}

export function refusal(cause: string, time: unknown, prompt = ''): TranscriptEvent[] {
  return [{ is: 'refusal', text: cause.trim(), prompt, at: timeOf(time) }];
}
