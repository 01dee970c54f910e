# The networks of under 150 nodes as in beyond.yaml, but with uniform splits.
networks:
  [karate, football, dolphin, everglades, worldtrade, macaca, fwm, bup, worldadj, fwf,
   bison, cattle, football-directed, gramdry, gramwet, cypdry, cypwet, mangdry, mangwet, polbooks,
   baydry, baywet]
splits: {count: 20, rule: uniform}
methods: [cn, aa, ra, spm, lr, mpd]
tuning: probe
output: results/checks/uniform
