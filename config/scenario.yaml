# A short visit. Try: face-behaviour simulate scenario.yaml -o visit.gif
version: 1
duration: 30
events:
  - {time: 1.0, stimulus: greeting, source: visitor}
  - {time: 4.5, stimulus: gift, source: visitor}
  - {time: 13.0, stimulus: bang, intensity: 0.8}
  - {time: 17.0, express: curious}
  - {time: 21.0, stimulus: farewell, source: visitor}
  - {time: 25.0, state: asleep}
