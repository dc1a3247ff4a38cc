import type { ReactNode } from 'react';
import { OUTCOME_TONES } from '../src/deck/select/outcome.ts';
import type { Outcome } from '../src/turns/turn.ts';
import { Text } from './Text.tsx';

/** Follows a status, as in "delivered · answered" or "4 of 4 delivered · 1 failed". */
export function OutcomeLabel({
  outcome,
  count,
}: {
  outcome: Outcome | null;
  count?: number | null;
}): ReactNode {
  return (
    outcome && (
      <>
        <Text dimColor> · </Text>
        <Text tone={OUTCOME_TONES[outcome]}>{count ? `${count} ${outcome}` : outcome}</Text>
      </>
    )
  );
}
