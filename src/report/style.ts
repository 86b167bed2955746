/**
 * The style sheet of the report and its plots, for what lies inside an element of class "rarefit". The series' colours
 * follow Okabe and Ito's, which people with colour blindness can tell apart.
 *
 * @example document.head.append(Object.assign(document.createElement("style"), { textContent: REPORT_STYLE }));
 */
export const REPORT_STYLE = `
.rarefit {
  --paper: #fff; --ink: #1b2026; --muted: #5b6570; --rule: #dfe3e8; --panel: #f4f6f8; --plain: #b4bcc5;
  --series-0: #0068a5; --series-1: #d98e00; --series-2: #009e73; --series-3: #cc79a7; --series-4: #56b4e9; --series-5: #7a7a7a;
  max-width: 58rem; margin: 0 auto; padding: clamp(1.5rem, 5vw, 3.5rem) 1rem 2rem; color: var(--ink);
  font: 1rem/1.5 system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif; overflow-wrap: break-word;
  print-color-adjust: exact;
  h1 { font-size: clamp(1.35rem, 4vw, 1.9rem); line-height: 1.22; margin: 0.6rem 0 1.5rem; letter-spacing: -0.01em }
  h1 span { display: block; margin-top: 0.5rem; font-size: 1.125rem; line-height: 1.45; font-weight: 400; letter-spacing: 0 }
  h2 { font-size: 1.25rem; margin: 0 }
  h3 { font-size: 0.95rem; margin: 0 }
  p, dl, dd, figure { margin: 0 }
  ul { margin: 0.25rem 0 0; padding-left: 1.2rem }
  li + li { margin-top: 0.25rem }
  section, footer { margin-top: 2.5rem; padding-top: 1.25rem; border-top: 1px solid var(--rule) }
  .source, .lead, .hint { color: var(--muted) }
  .source b, .lead b { color: var(--ink); font-weight: 600 }
  .lead { margin: 0.2rem 0 1.1rem; max-width: 46rem }
  .hint { font-size: 0.85rem; font-weight: 400 }
  .tag { padding: 0 0.45em; border: 1px solid; border-radius: 1em; color: var(--series-0); font-size: 0.75rem; font-weight: 400; white-space: nowrap }
  .card { padding: 1rem 1.25rem; border-radius: 8px; background: var(--panel) }
  .card dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(11rem, 100%), 1fr)); gap: 0.75rem 1.5rem; margin-top: 0.75rem }
  dt { font-size: 0.85rem; font-weight: 600 }
  .value { font-size: 1.9rem; line-height: 1.2; font-weight: 600; color: var(--series-0) }
  aside { margin-top: 1.5rem; padding-left: 1rem; border-left: 3px solid var(--series-1); font-size: 0.9rem }
  aside h2 { font-size: 0.95rem }
  summary { margin-top: 0.25rem; color: var(--muted); cursor: pointer }
  .pair { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); gap: 1.5rem 2.5rem; align-items: start }
  .pair + figure { margin-top: 1.5rem }
  figcaption { margin-bottom: 0.6rem }
  figure svg { width: 100%; max-width: 30rem; font-family: inherit; overflow: visible }
  [aria-label*="axis"] { color: var(--muted) }
  .key { display: flex; flex-wrap: wrap; gap: 0.25rem 1.5rem; margin: 0 0 1.1rem; padding: 0; font-size: 0.85rem }
  .key li { display: flex; align-items: center; gap: 0.4rem; margin: 0; overflow-wrap: anywhere }
  .key svg { flex: none }
  table { width: 100%; border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums }
  th, td { padding: 0.3rem 0.5rem; text-align: left; font-weight: 400 }
  tr > :first-child { padding-left: 0 }
  thead th { color: var(--muted); font-size: 0.8rem; line-height: 1.25; vertical-align: bottom }
  thead b { color: var(--ink) }
  thead tr, .results tr, .mistakes tr { border-bottom: 1px solid var(--rule) }
  bdi { overflow-wrap: anywhere }
  .number { text-align: right }
  td.number { width: 1%; white-space: nowrap }
  .bar { width: 22%; padding-right: 0 }
  @media (min-width: 45rem) { .bar:nth-child(3), .classes .bar { width: 55% } .pair .bar { width: 40% } }
  .bar div { min-width: 2px; height: 0.7rem; border-radius: 2px; background: var(--plain) }
  .bar .stressed { background: var(--series-0) }
  .scroller { overflow-x: auto }
  .results tbody th { min-width: 9.5rem; line-height: 1.3 }
  .results tr > :first-child { position: sticky; left: 0; padding-left: 0.5rem; background: var(--paper) }
  .results th span { display: inline-block; overflow-wrap: anywhere }
  .results td.number { width: 9.5% }
  .results .winner > :is(th, td) { background: var(--panel); font-weight: 600 }
  .matrix { table-layout: fixed; border-collapse: separate; border-spacing: 2px }
  .matrix .corner { width: 27%; font-size: 0.7rem }
  .matrix td, .matrix thead th + th { padding: 0.55rem 0; text-align: center; line-height: 1.2 }
  .matrix td { --hue: var(--series-1); border-radius: 3px; background: color-mix(in srgb, var(--hue) calc(var(--share) * 45%), var(--panel)) }
  .matrix .right { --hue: var(--series-0); outline: 1px solid var(--hue); outline-offset: -1px }
  .matrix small { display: block; font-size: 0.7rem }
  .matrix:has(td:nth-child(7)) { b { font-size: 0.68rem } small { display: none } }
  .letter { color: var(--ink); font-weight: 600 }
  code { font: 0.82rem/1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace }
  td code { white-space: pre-wrap }
  pre { margin: 0; padding: 1rem; border-radius: 8px; background: var(--panel); overflow-x: auto }
  .method { max-width: 46rem; font-size: 0.9rem }
}
@media screen and (prefers-color-scheme: dark) {
  body:has(> .rarefit) { background: #14181d }
  .rarefit {
    --paper: #14181d; --ink: #e6e9ed; --muted: #a0aab5; --rule: #2f3740; --panel: #1e242b; --plain: #56606b;
    --series-0: #62b8ee; --series-1: #e69f00; --series-2: #1fb88d; --series-3: #d98cb6; --series-4: #f0e442; --series-5: #a5a5a5;
  }
}
@media print {
  @page { margin: 14mm }
  :root { color-scheme: light; font-size: 12.5px }
  .rarefit {
    padding: 0;
    section:not(:has(.results)), figure:not(:has(.results)), tr, .card { break-inside: avoid }
    h2, .lead, figcaption { break-after: avoid }
    .scroller { overflow: visible }
    pre { white-space: pre-wrap; overflow-wrap: anywhere }
    ::details-content { content-visibility: visible }
  }
}
`;
