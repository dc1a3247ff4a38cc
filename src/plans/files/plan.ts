import { closest } from 'fastest-levenshtein';
import type { StartRequest } from '../../fleet/started/lifecycle.ts';
import { isFailure, Refusal } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';

export const MOST_STEPS = 10_000;

/** A plan file that has been checked, with its briefs read. It is JSON, so that a host can be handed it. */
export interface Plan {
  /** The file's real path, by which the plan is known. */
  path: string;
  name: string;
  host?: string | undefined;
  agents: StartRequest[];
  /** Each comes after those that it waits for, and otherwise as in the file. */
  steps: Step[];
}

export interface Step {
  name: string;
  to: string[];
  text: string;
  /** The names of steps. */
  after: string[];
  check?: string | undefined;
  recover: boolean;
  /** As they were written. */
  at?: string | undefined;
  due?: string | undefined;
  until?: string | undefined;
}

/** The keys that lead to a value in the file. */
export type Place = PropertyKey[];

export function describePlace(place: Place): string {
  const keys = place.map((key) => oneLine(String(key)));
  return keys.map((key) => (/^[\p{L}\p{N}_-]+$/u.test(key) ? key : `"${key}"`)).join('.');
}

export function faultAt(path: string, place: Place, words: string): Refusal {
  return new Refusal('bad-plan', `${path}: ${describePlace(place)}: ${words}`);
}

/** Gives its place in the file to whatever `work` is refused. */
export async function atPlace<Result>(
  path: string,
  place: Place,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw isFailure(error) && error.exitCode === 2 ? faultAt(path, place, error.message) : error;
  }
}

export function suggest(given: string, known: string[]): string {
  return `Did you mean "${oneLine(closest(given.slice(0, 200), known))}"?`;
}
