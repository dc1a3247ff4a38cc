import { oneLine } from '../system/ansi/plain.ts';
import { Refusal } from '../system/errors.ts';
import type { Pane } from '../system/tmux/panes.ts';

/** The panes that a target names, with an agent in them or not: by id, given name, session or window. */
export function panesNamed(target: string, panes: Pane[]): Pane[] {
  const sessionsOf = ({ session, otherSessions = [] }: Pane): string[] => [session, ...otherSessions];
  const tests: ((pane: Pane) => boolean)[] = [
    ({ id, session }) => target === id || target === `${session}${id}`,
    ({ givenName }) => givenName !== '' && target === givenName,
    (pane) => sessionsOf(pane).includes(target),
    ({ window }) => target === window,
    (pane) =>
      target === `${pane.session}:${pane.windowIndex}` ||
      sessionsOf(pane).some((session) => target === `${session}:${pane.window}`),
  ];
  return tests.map((test) => panes.filter(test)).find((named) => named.length > 0) ?? [];
}

/** The one pane that a target names. */
export function resolvePane(target: string, panes: Pane[]): Pane {
  const [pane, ...rivals] = panesNamed(target, panes);
  if (!pane)
    throw new Refusal(
      'no-such-target',
      `No pane matches "${oneLine(target)}". \`readback ls --all\` lists them.`,
    );
  if (rivals.length === 0) return pane;
  throw new Refusal(
    'ambiguous-target',
    `"${oneLine(target)}" holds several panes. Name one of them: ${[pane, ...rivals].map(withCommand).join(', ')}.`,
  );
}

/** Undefined where the target names none of these panes either. */
export function noKnownAgent(target: string, panes: Pane[]): Refusal | undefined {
  const named = panesNamed(target, panes);
  const id = named.length === 1 ? named[0]?.id : 'PANE';
  if (named.length === 0) return undefined;
  return new Refusal(
    'no-such-target',
    `"${oneLine(target)}" holds no agent that readback knows, only ${named.slice(0, 5).map(withCommand).join(', ')}. ` +
      `If one runs there behind ssh, docker exec or another tmux, run \`readback track ${id} --as KIND\`. ` +
      `For a new kind, save frames with \`readback explain ${id} --save FILE\`, and write it a profile: see \`readback profile --help\`.`,
  );
}

function withCommand({ id, facts }: Pane): string {
  return `${oneLine(facts.pane_current_command ?? '')} in ${id}`;
}
