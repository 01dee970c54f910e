# linkbench run examples/paper.yaml && linkbench report results/paper
networks:
  - {id: karate, group: social}
  - {id: dolphin, group: social}
  - {id: football-college, group: social}
  - {id: bup, group: other}
  - {id: worldadj, group: other}
  - {id: celegans, group: other}
splits: {count: 10, probe_fraction: [0.1, 0.3, 0.5]}
methods:
  - DampedPaths: {function: "paper_method.py:score", power: [0.5, 1, 1.5], weight: [0.1, 1]}
  - cn
  - ra
  - l3
  - spm
metrics: [precision, auc]
output: results/paper
