# Our predictor on uniform splits, as in the published figures of SEAL (Zhang and Chen 2018).
networks:
  - celegans
  - usair
  - {id: pb, splits: 3}
  - {id: yeast, splits: 3}
splits: {count: 20, probe_fraction: 0.1, rule: uniform, seed: 0}
methods:
  - cn
  - aa
  - ra
  - stack
metrics: [precision, auc]
tuning: validation
output: results/beyond-uniform
