export { observe } from './evidence.ts'; // MOVED
