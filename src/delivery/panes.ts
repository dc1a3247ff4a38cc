export { panesOf } from './sender.ts'; // MOVED
