# SEAL's eight networks by Hits@50, as Dong, Guo and Chawla measure MPLP: train on 70% of the
# links, probe 20%, and leave out the 10% that they validate on.
networks: [usair, ns, pb, yeast, celegans, power, router, ecoli]
splits: {count: 10, probe_fraction: 0.2, unused_fraction: 0.1, rule: uniform, negatives: sampled, seed: 0}
methods: [cn, aa, ra, l3, stack]
metrics: [hits@50]
output: results/seal-hits
