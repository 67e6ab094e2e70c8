export { type Diagnostic, InvalidPolicy } from './language/diagnostic';
export { loadPolicy } from './library/load';
export type * from './library/types';
export { Failure } from './system/failure';
