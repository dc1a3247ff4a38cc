import type { Cause } from '../delivery/cause.ts';
import { withText } from '../delivery/edit.ts';
import type { Message } from '../delivery/message.ts';
import { answerOf, outcomeOf } from '../delivery/progress.ts';
import type { Sender } from '../delivery/sender.ts';
import { cleanText } from '../delivery/text.ts';
import { groupBy } from '../system/collections.ts';
import { isFailure, orElse } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { describePlace, type Plan } from './files/plan.ts';

// `{{answer.STEP}}` in the brief of a plan's step.

const QUOTE = /\{\{ ?answer\.([^{}\n]{1,200}?) ?\}\}/g;

export function stepsQuotedIn(text: string): string[] {
  return [...text.matchAll(QUOTE)].map(([, step = '']) => step.normalize());
}

/** Warns of braces that name a step's answer, and would yet reach an agent or a shell as they are written. */
export function unfilledQuotes({ steps }: Plan): string[] {
  const names = new Set(steps.map(({ name }) => name));
  const nearMisses = (text: string): { form: string; step: string }[] =>
    [...text.matchAll(/\{\{([^{}\n]{1,200})\}\}/g)].flatMap(([form, inside = '']) => {
      const words = inside.trim().normalize().split('.');
      const step = words.some((word) => /^answers?$/i.test(word)) && words.find((word) => names.has(word));
      return step ? { form: oneLine(form), step } : [];
    });
  return steps.flatMap(({ name, text, check = '' }) => {
    const warning = (form: string, why: string): string =>
      `${describePlace(['steps', name])}: ${form} is not filled in${why}`;
    return [
      ...nearMisses(text.replace(QUOTE, '')).map(({ form, step }) =>
        warning(form, `. To quote that answer, write {{answer.${step}}}.`),
      ),
      ...nearMisses(check).map(({ form }) => warning(form, ', since it is in a check.')),
    ];
  });
}

/**
 * Puts the answers into a step that is about to go, once: an answer may itself hold `{{answer.STEP}}`. Returns why
 * the step cannot go, if so. A retry is forced, and takes the answers as they are.
 */
export function fillAnswers(sender: Sender, id: string, isForced = false): Cause | undefined {
  const { clock, profiles, store } = sender;
  const { db, messages } = store;
  const message = messages.get(id);
  const { plan, after = [] } = message.options;
  const template = plan && !plan.isFilled ? messages.text(message.body) : '';
  const names = stepsQuotedIn(template);
  if (!plan || names.length === 0) return undefined;
  if (!db.inTransaction) return db.transaction(() => fillAnswers(sender, id, isForced));

  const awaited = groupBy(messages.findAll(after), ({ options }) => options.plan?.step);
  const cut = names
    .flatMap((name) => awaited.get(name) ?? [])
    .find(({ progress }) => answerOf(progress)?.isCut);
  if (cut && !isForced) return { is: 'answer-cut', id: cut.id };

  function quote({ progress, recipient }: Message, _: number, all: Message[]): string {
    const answer = outcomeOf(progress) === 'answered' && answerOf(progress);
    const words = answer ? messages.text(answer.digest) : `(${recipient} gave no answer)`;
    return all.length > 1 ? `## ${recipient}\n\n${words}` : words;
  }
  const filled = template.replace(
    QUOTE,
    (form, name) => awaited.get(name.normalize())?.map(quote).join('\n\n') ?? form,
  );
  const texts = orElse(undefined, isFailure, () => withText(store, profiles, message, cleanText(filled)));
  if (!texts) return { is: 'unfit-text' };
  const options = { ...texts.options, plan: { ...plan, isFilled: true } };
  messages.apply(id, { type: 'amended', at: clock.now(), changes: { ...texts, options } });
  return undefined;
}
