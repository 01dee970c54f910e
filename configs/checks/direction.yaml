# SPM with its direction kept, on the splits of directed.yaml.
networks:
  [bison, cattle, football-directed, gramdry, gramwet, cypdry, cypwet, mangdry, mangwet, polbooks,
   baydry, baywet, celegans-directed, usair-directed, email-eu, pb-directed, collegemsg]
splits: {count: 100, rule: reachable}
methods: [spm-directed]
output: results/checks/direction
