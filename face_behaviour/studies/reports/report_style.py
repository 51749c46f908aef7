"""How the report of a run looks."""

STYLE = """
:root { --ink: #182226; --soft: #55666c; --line: #dfe7e9; --good: #1d7a4b; --bad: #c0322b; }
* { box-sizing: border-box; }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: #f4f7f8; margin: 0; }
main { max-width: 74rem; margin: 0 auto; padding: 2rem 1.25rem 3rem; }
h1 { font-size: 1.8rem; line-height: 1.2; margin: 0 0 1.2rem; overflow-wrap: anywhere; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .2rem; }
h3 { font-size: 1rem; margin: 0 0 .6rem; overflow-wrap: anywhere; }
p { margin: 0 0 .7rem; }
.note, small, dt, figcaption { color: var(--soft); }
.card { background: #fff; border: 1px solid var(--line); border-radius: 10px; padding: 1rem 1.2rem;
  margin: .6rem 0 0; overflow-x: auto; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 0 .8rem; }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(6.6rem, 1fr)); gap: .4rem 1rem;
  margin: 0; font-size: .87rem; }
dt { font-size: .75rem; }
dd { margin: 0; overflow-wrap: anywhere; }
.pill { display: inline-block; padding: .05rem .6rem; margin: 0 .3rem .3rem 0; border-radius: 1em;
  font-size: .8rem; font-weight: 600; background: #eaeff1; color: var(--soft); }
.pill.good { background: #e0f3e8; color: var(--good); }
.pill.bad { background: #fbe5e3; color: var(--bad); }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .8rem .3rem 0; text-align: left; border-top: 1px solid #edf2f3;
  font-weight: 400; overflow-wrap: break-word; }
tr:first-child > * { border-top: 0; }
thead th, .group th { font-weight: 650; }
.group th { padding-top: 1rem; border-top: 0; }
.number { text-align: right; padding-right: 1.6rem; }
td.number { white-space: nowrap; }
td.bad { color: var(--bad); font-weight: 700; }
td.note, .group td { font-size: .85rem; }
.group td { padding-top: 1rem; border-top: 0; }
ul { margin: 0; padding-left: 1.1rem; }
.faces { display: grid; grid-template-columns: repeat(auto-fill, minmax(6.2rem, 1fr)); gap: .7rem; }
figure { margin: 0; }
figure img { width: 100%; display: block; border-radius: 8px 8px 0 0; border-bottom: 4px solid; }
figcaption { font-size: .75rem; line-height: 1.3; margin-top: .25rem; overflow-wrap: anywhere; }
figcaption b { color: var(--ink); display: block; }
.answer { display: flex; gap: .7rem; align-items: center; }
.answer img { width: 4rem; border-radius: 8px; }
.timeline { display: block; width: 100%; min-width: 46rem; font-size: 11px; }
.timeline text { fill: var(--ink); }
.timeline .lane { font-size: 12px; font-weight: 650; text-anchor: end; }
.timeline .joint { fill: var(--soft); text-anchor: end; }
.timeline .tick { fill: var(--soft); text-anchor: middle; }
.timeline .faint { fill: var(--soft); }
.grid { stroke: #e6edef; }
.answered { fill: var(--ink); }
.ignored, .cut_off { fill: #9aa9ae; }
.dropped { fill: var(--bad); }
.breach { fill: var(--bad); opacity: .45; }
.state { fill: #e3e6f5; }
.range { fill: #3f7f93; opacity: .13; }
.trace { fill: #2d6f84; stroke: #2d6f84; stroke-linejoin: round; }
@media print { body { background: #fff; } .card { break-inside: avoid; } }
"""
