export { needsPrefix } from '../text.ts'; // MOVED
