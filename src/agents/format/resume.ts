import * as z from 'zod';
import { flag, list, optionalPattern, pattern, table } from './fields.ts';

export const resume = table({
  args: list(z.string()).describe('Added to its command to resume the session `{id}`.'),
  id: pattern('anywhere')
    .prefault('/.*([\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12})/')
    .describe(
      "Its first group is the session's id, in the transcript's path or, a line below, the file's start.",
    ),
  session_flags: optionalPattern('whole', 'Flags that choose a session. `args` takes their place.'),
  first_run_flags: optionalPattern(
    'whole',
    'Flags that give a prompt or make a worktree. A restart leaves them out.',
  ),
  options: optionalPattern('whole', 'Flags that take one value.'),
  switches: optionalPattern('whole', 'Flags that take no value, so that a word after one is a prompt.'),
  lists: optionalPattern('whole', 'Flags that take every word up to the next flag.'),
  loads_late: flag('It shows an empty box first, and loses what is typed before the conversation shows.'),
  keeps_operands: flag('A word that belongs to no flag is not a prompt, and stays.'),
});
