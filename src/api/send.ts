export type { MailOptions as SendOptions } from '../delivery/request.ts'; // MOVED
