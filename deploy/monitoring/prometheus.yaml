# Merge this into Prometheus's own file. List every NameNode, and give each name service its own
# job, with a name that starts with "howdah".
global:
  scrape_interval: 30s
  evaluation_interval: 30s
rule_files:
  - alerts.yaml
scrape_configs:
  - job_name: howdah
    metrics_path: /howdah/metrics
    static_configs:
      - targets: ["namenode1:9870", "namenode2:9870"]
