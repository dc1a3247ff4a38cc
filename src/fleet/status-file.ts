export { isBusyByStatus, withStatus } from './transcripts/locate.ts'; // MOVED
