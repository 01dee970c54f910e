# linkbench run examples/command.yaml
networks: [karate, dolphin]
splits: {count: 10}
methods:
  - ra
  - mine:
      command: "awk -v power={power} -f my_program.awk {train} > {scores}"
      power: 1
