# The networks of under 150 nodes on the tables' first ten splits, with no look at the probe sets.
networks:
  [karate, football, dolphin, everglades, worldtrade, macaca, fwm, bup, worldadj, fwf,
   bison, cattle, football-directed, gramdry, gramwet, cypdry, cypwet, mangdry, mangwet, polbooks,
   baydry, baywet]
splits: {count: 10, rule: reachable}
methods: [lr, mpd]
tuning: validation
output: results/checks/validation
