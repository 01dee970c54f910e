# The 550 networks of Ghasemian et al. 2020, with the rivals of Muscoloni and Cannistraci 2023.
networks:
  - {collection: icon550}
splits: {count: 5, probe_fraction: 0.1, rule: prefer-reachable, seed: 0}
methods: [spm, cha, sbm, stack]
metrics: [precision, auc]
output: results/icon550
