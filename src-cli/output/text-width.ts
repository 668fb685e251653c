/* A bundle of its own, because compiling its patterns takes longer than starting Node. */

export { default as measure } from 'string-width'
