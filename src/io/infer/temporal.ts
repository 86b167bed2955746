/// <reference lib="esnext.temporal" />
// Imported as "#temporal", which package.json maps to a polyfill in browsers, since some lack Temporal.
export const { Temporal } = globalThis;
