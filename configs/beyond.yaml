# `stack`, which never sees a probe set, against every other built-in method tuned on them.
# With its extra installed, add node2vec by running again with --methods node2vec.
networks:
  - karate
  - football
  - dolphin
  - everglades
  - worldtrade
  - macaca
  - fwm
  - bup
  - worldadj
  - fwf
  - jazz
  - contact
  - celegans
  - usair
  - inf
  - metabolic
  - {id: email, splits: 3}
  - {id: pb, splits: 3}
  - {id: yeast, splits: 3}
  - bison
  - cattle
  - football-directed
  - gramdry
  - gramwet
  - cypdry
  - cypwet
  - mangdry
  - mangwet
  - polbooks
  - baydry
  - baywet
  - celegans-directed
  - usair-directed
  - {id: email-eu, splits: 3}
  - {id: pb-directed, splits: 3}
  - {id: collegemsg, splits: 3}
splits: {count: 20, probe_fraction: 0.1, rule: reachable, seed: 0}
methods:
  - cn
  - aa
  - ra
  - spm
  - lr: {lambda: {start: 0.01, stop: 0.39, step: 0.01}}
  - mpd: {lambda: {start: 0.01, stop: 0.39, step: 0.01}}
  - spm-directed
  - jaccard
  - pa
  - lp
  - l3
  - ch2-l2
  - ch2-l3
  - ch3-l2
  - ch3-l3
  - cha
  - katz
  - rwr
  - lo
  - reciprocity
  - sbm
  - nmf
  - netmf
  - stack
metrics: [precision, auc]
tuning: probe
output: results/beyond
