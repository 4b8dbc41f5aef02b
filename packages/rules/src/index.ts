export { type Action, ACTIONS, isHarsher } from './action.ts';
