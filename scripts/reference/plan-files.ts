import type * as z from 'zod';
import { agentSchema, planSchema, stepSchema } from '../../src/plans/files/schema.ts';

const INTRODUCTION = `# Plan file reference

Start with [Unattended work](../plans.md#put-it-in-a-plan-file). A plan file is TOML, in UTF-8 or in UTF-16 with a byte order mark. Keys in bold must be given. This page is generated from \`src/plans/files/schema.ts\`.`;

const SECTIONS: [string, string, z.ZodObject][] = [
  ['The top of the file', 'All but `host` apply to every step that does not have its own.', planSchema],
  ['[agents.NAME]', 'An agent that `run` starts, unless it is running in that folder already.', agentSchema],
  ['[steps.NAME]', 'One brief, given in either `text` or `file`.', stepSchema],
];

/** The text of docs/reference/plan-files.md. */
export function planReference(): string {
  const sections = SECTIONS.map(([title, about, { shape }]) => {
    const rows = Object.entries<z.ZodType>(shape)
      .filter(([, { description }]) => description)
      .map(([key, field]) => {
        const bold = field.safeParse(undefined).success ? '' : '**';
        return `| ${bold}\`${key}\`${bold} | ${field.description} |`;
      });
    return [`## ${title}`, '', about, '', '| key | meaning |', '|---|---|', ...rows].join('\n');
  });
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}
