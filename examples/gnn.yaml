# pip install torch torch_geometric
# python examples/gnn_cora.py
# linkbench run examples/gnn.yaml
networks:
  - {name: cora, file: cora/links.csv.gz, attributes: cora/words.csv.gz}
splits: {count: 10, probe_fraction: 0.2, negatives: sampled}
metrics: [hits@100, auc]
methods:
  - ra
  - gnn: {class: "gnn.py:GraphAutoencoder"}
