global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: belfry
    static_configs:
      - targets: ["node-1:7421", "node-2:7421", "node-3:7421"]
