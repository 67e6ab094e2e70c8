export const STYLE = `
:root { color-scheme: light dark; --ink: light-dark(#1c2128, #e3e8ee); --faint: light-dark(#5b6673, #9aa6b4);
  --paper: light-dark(#f6f7f9, #12161b); --card: light-dark(#fff, #1b2128); --line: light-dark(#dde1e6, #323b46);
  --mark: light-dark(#e8f0fe, #223349); }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 2rem; max-width: 84rem; font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
h1 { margin: 0; font-size: 1.6rem; } h2 { margin: 2rem 0 .6rem; font-size: 1.15rem; } h3, h4 { margin: 0 0 .4rem; font-size: .95rem; }
p { margin: .3rem 0; } .faint, .other .name, h4, th { color: var(--faint); font-weight: normal; }
code, pre, .name, #proof h3 { font: 13px/1.55 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; overflow-wrap: anywhere; }
pre { margin: 0 0 .8rem; white-space: pre-wrap; }
.card { margin-bottom: .7rem; padding: .8rem 1rem; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
del, ins { display: block; padding: .1rem .5rem; text-decoration: none; }
del { background: light-dark(#ffebe9, #43232a); } del::before { content: "− "; }
ins { background: light-dark(#dafbe1, #1c3a28); } ins::before { content: "+ "; }
table { width: 100%; margin-top: .4rem; border-collapse: collapse; }
th, td { padding: .2rem .8rem .2rem 0; text-align: left; vertical-align: baseline; border-top: 1px solid var(--line); }
th { border: 0; font-size: .85rem; } .count { width: 4rem; text-align: right; font-variant-numeric: tabular-nums; } td code { display: block; }
.columns { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); gap: 1rem; align-items: start; }
@media (max-width: 60rem) { .columns { grid-template-columns: minmax(0, 1fr); } }
#proof { position: sticky; top: 1rem; max-height: 94vh; overflow: auto; }
.row { display: flex; gap: .4rem; align-items: center; width: 100%; padding: 1px 0; border: 0; background: none; color: inherit; text-align: left; cursor: pointer; }
.row:hover, .row[aria-current] { background: var(--mark); } .row .name { flex: 1; padding-left: 1.1rem; }
summary .name { text-indent: -1.1rem; } summary .name::before { content: "▸"; display: inline-block; width: 1.1rem; text-indent: 0; }
details[open] > summary .name::before { content: "▾"; } .inside { margin-left: 1.1rem; }
button.changed .name, .changed > summary .name { font-weight: bold; }
.swatch { display: inline-flex; flex: none; width: 5.6rem; height: 1.2rem; border-radius: 4px; overflow: hidden; font: 12px/1.2rem system-ui, sans-serif; }
.swatch i { flex: 1; font-style: normal; text-align: center; color: #14181d; }
.head { cursor: default; color: var(--faint); } .head:hover { background: none; } .head label { flex: 1; } .head .swatch { justify-content: center; }
.editable { background: #8fdca4; } .asks { background: #ffd772; } .read-only { background: #a9cdf7; } .swatch .hidden { background: #525b66; color: #fff; }
#tree:has(input:checked) .same { display: none; }
`;
