/** What `learn` may fail to learn, and what follows from that. */
export const TOPICS = {
  box: 'its box on some screens, which read as unknown',
  'long-pastes': 'how it shows some long texts, which are typed but not sent',
  busy: 'a sign of a running turn, so one may pass for idle: mend this before you rely on it',
  echo: 'how it echoes a prompt, so only a transcript can prove a delivery',
  transcript: 'a transcript, so deliveries and answers are read from the screen',
  dialogs: 'its dialogs and menus, which read as unknown, and which `choose` cannot answer',
  endings: 'its errors and interrupts, so a reply that was cut short may pass for an answer',
};
export type Topic = keyof typeof TOPICS;

/** The refusals that a person may overrule, each with the option that does so. */
export const CONSENTS: Record<string, 'yes' | 'overwrite'> = {
  'needs-yes': 'yes',
  'file-exists': 'overwrite',
};
