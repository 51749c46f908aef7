# What the built-in character does in scenario.yaml. Try:
#   face-behaviour simulate scenario.yaml -o visit.mcap
#   face-behaviour evaluate bag visit.mcap --expect expectations.yaml
version: 1
expectations:
  - {after: greeting, expression: happiness, within: 0.5}
  - {after: gift, source: visitor, reaction: [smile, beam], within: 0.5}
  - {after: bang, mood: fear, within: 0.5}
  - {after: farewell, expression: sadness, within: 0.5}
  - {expression: anger, never: true}
  - {figure: stimuli.dropped, at_most: 0}
  - {figure: latency.p95, at_most: 0.1}
  - {figure: frames.gaps, at_most: 0}
  - {figure: smoothness.jumps, at_most: 0}
  - {figure: frozen.seconds, at_most: 0}
  - {figure: limits.broken, at_most: 0}
