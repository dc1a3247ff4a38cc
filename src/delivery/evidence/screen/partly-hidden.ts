export { isPartlyHidden } from '../../../agents/pasted.ts'; // MOVED
