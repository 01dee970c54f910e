# SEAL's eight networks and its protocol for AUC (Zhang and Chen 2018): train on 90% of the links.
networks: [usair, ns, pb, yeast, celegans, power, router, ecoli]
splits: {count: 10, probe_fraction: 0.1, rule: uniform, negatives: sampled, seed: 0}
methods: [cn, aa, ra, l3, stack]
metrics: [auc]
output: results/beyond-uniform
