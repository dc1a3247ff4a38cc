import type { Warning } from '../../ledger/warnings.ts';
import type { Context } from './context.ts';

/** A warning for each bad profile file. One that was acknowledged stays hidden until the file has another mistake. */
export function profileWarnings(context: Context): Warning[] {
  context.profileWarnings = new Map(
    context.profiles.files().flatMap(({ path, problem: detail }) => {
      if (!detail) return [];
      const warning: Warning = { kind: `profile:${path}`, detail, at: Date.now() };
      return [[detail, context.profileWarnings.get(detail) ?? { warning, isAcknowledged: false }]];
    }),
  );
  return [...context.profileWarnings.values()].flatMap(({ warning, isAcknowledged }) =>
    isAcknowledged ? [] : warning,
  );
}
