import type { Plugin } from 'esbuild';
import { BUILT_IN } from '../src/agents/built-in.ts';

/** Replaces the module that parses the built-in profiles with its result. */
export const COMPILE_PROFILES: Plugin = {
  name: 'compile-profiles',
  setup({ onLoad }) {
    onLoad({ filter: /src\/agents\/built-in\.ts$/ }, () => ({
      contents: `export const BUILT_IN = ${sourceOf(BUILT_IN)};`,
    }));
  },
};

function sourceOf(value: unknown): string {
  if (value === undefined) return 'undefined';
  // Not a literal, whose `❯` the bundle would turn to `\u276f`: a user's copy must have the same source.
  if (value instanceof RegExp) return `new RegExp(${JSON.stringify(value.source)}, '${value.flags}')`;
  if (Array.isArray(value)) return `[${value.map(sourceOf).join()}]`;
  if (typeof value === 'function') throw new Error('A compiled profile can hold only data.');
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${JSON.stringify(key)}:${sourceOf(field)}`);
  return `{${fields.join()}}`;
}
