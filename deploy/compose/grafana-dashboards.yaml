apiVersion: 1
providers:
  - name: Loadline
    type: file
    options: {path: /var/lib/grafana/dashboards}
