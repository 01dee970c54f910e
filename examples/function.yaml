# linkbench run examples/function.yaml
networks: [karate, dolphin]
splits: {count: 10}
methods:
  - cn
  - ra
  - mine: {function: "my_method.py:score", power: [0, 0.5, 1, 1.5]}
