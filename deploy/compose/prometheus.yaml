global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: loadline
    authorization: {credentials_file: /run/secrets/read-token}
    static_configs:
      - targets: ["node-1:8470", "node-2:8470"]
