import * as catalog from './catalog.js';

/** Every built-in family, by name. */
export const families: typeof catalog = Object.freeze({ ...catalog });
