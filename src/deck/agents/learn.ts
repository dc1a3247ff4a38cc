import { CONSENTS } from '../../agents/learning/topics.ts';
import type { LearnRequest } from '../../machines/local/learning.ts';
import { isFailure, keepFailure } from '../../system/errors.ts';
import { confirm } from '../shared/confirm.ts';
import type { Binding } from '../shared/mode.ts';
import { askEach } from '../shared/prompt.ts';
import { attempt, type Deck } from '../shared/slice.ts';
import { onSelected, selectedIs } from './keys.ts';
import type { LifecycleState } from './lifecycle.ts';

type LearnDeck = Deck<LifecycleState>;

/** Each refusal that a person may overrule becomes a question, in the refusal's own words. */
function learn(deck: LearnDeck, request: LearnRequest): Promise<void> {
  const { target, as: kind } = request;
  return attempt(deck, 'Not learnt', async () => {
    if (request.yes) deck.set({ info: `Learning ${kind}, for about a minute. Leave ${target} alone.` });
    const result = await deck.api.learn(request).catch(keepFailure);
    if (isFailure(result)) {
      const consent = CONSENTS[result.code];
      if (!consent || request[consent]) throw result;
      const yes = (): unknown => learn(deck, { ...request, [consent]: true });
      confirm(deck, { title: `Learn ${kind}?`, text: result.message, yes });
      return null;
    }
    const test =
      result.test.outcome === 'answered' ? 'and it answered a test' : 'but it did not answer a test';
    const gaps = result.notLearnt.length > 0 ? ` Not learnt: ${result.notLearnt.join(', ')}.` : '';
    return `Learnt ${kind}, ${test}.${gaps}`;
  });
}

export function askToLearn(deck: LearnDeck, target: string, kind = ''): void {
  const question = { title: `Learn the agent in ${target}: its kind`, text: kind };
  askEach(deck, [question], ([as = '']) => learn(deck, { target, as }));
}

export const LEARN: Binding<LifecycleState> = {
  keys: ['L'],
  help: 'Learn its screen, by typing into it; asks first',
  hint: 'learn',
  ignoredInText: true,
  suggested: selectedIs(({ state, tracked, unreachable }) => state === 'unknown' && !tracked && !unreachable),
  run: onSelected((deck, { name, kind }) => askToLearn(deck, name, kind)),
};
