# Prometheus alerting rules. docs/runbook.md has each alert's cause, and what to do.
# They expect each node to be scraped by itself, in a job named loadline.
groups:
  - name: loadline
    rules:
      - alert: LoadlineNodeDown
        expr: up{job="loadline"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: LoadlineAllNodesDown
        expr: absent(up{job="loadline"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No node answers.

      - alert: LoadlineNodeNotReady
        expr: loadline_ready == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready."

      - alert: LoadlineSegmentUnowned
        expr: sum by (dataset, segment) (loadline_segment_owned) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No node runs segment {{ $labels.segment }} of {{ $labels.dataset }}."

      - alert: LoadlineSegmentFaulty
        expr: loadline_segment_faulty == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Segment {{ $labels.segment }} of {{ $labels.dataset }} has a fault on {{ $labels.instance }}."

      - alert: LoadlineReplicationWeak
        expr: max by (dataset) (loadline_kafka_replication_faults) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The loss of one broker can take commits of {{ $labels.dataset }}."

      - alert: LoadlineClockAhead
        expr: loadline_clock_faulty == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} is ahead, so retention waits."

      - alert: LoadlineClaimsRepeating
        expr: sum by (dataset, segment) (increase(loadline_claims_total[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: "Segment {{ $labels.segment }} of {{ $labels.dataset }} keeps being claimed anew."

      - alert: LoadlineCommandRunningLong
        expr: loadline_segment_running_seconds > 1800
        labels: {severity: warning}
        annotations:
          summary: "One command has held segment {{ $labels.segment }} of {{ $labels.dataset }} for half an hour."

      - alert: LoadlineCommandsWaiting
        expr: min_over_time(loadline_segment_lag[15m]) > 0 and delta(loadline_segment_lag[15m]) >= 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Segment {{ $labels.segment }} of {{ $labels.dataset }} is behind, and is not catching up."

      - alert: LoadlineCommandsFailing
        expr: sum by (dataset, code) (increase(loadline_failures_total{code!="DEADLINE_MISSED"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Commands of {{ $labels.dataset }} failed with {{ $labels.code }}."

      - alert: LoadlineCheckpointsSlow
        expr: >-
          histogram_quantile(0.5, sum by (dataset, instance, le) (rate(loadline_checkpoint_seconds_bucket[15m]))) > 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most commits on {{ $labels.instance }} take over 10 seconds."

      - alert: LoadlineDeliveryOverdue
        expr: sum by (dataset, watch) (loadline_watch_overdue) > 0
        labels: {severity: warning}
        annotations:
          summary: "The watch {{ $labels.watch }} of {{ $labels.dataset }} still lacks files after its deadline."

      - alert: LoadlineDayOverdue
        expr: sum by (dataset, name) (loadline_overdue_days) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} of {{ $labels.dataset }} was not loaded by the time that it was due."

      - alert: LoadlineWatchFaulty
        expr: loadline_watch_faulty == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The watch {{ $labels.watch }} cannot read its folder, or archive a file, on {{ $labels.instance }}."

      - alert: LoadlineTopicHeld
        expr: loadline_topic_faulty == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The topic {{ $labels.topic }} of {{ $labels.dataset }} takes no more records from Kafka."

      - alert: LoadlineFilesWaiting
        expr: max by (dataset, watch) (loadline_watch_oldest_pending_seconds) > 4 * 3600
        labels: {severity: warning}
        annotations:
          summary: "The watch {{ $labels.watch }} of {{ $labels.dataset }} has had a file pending for hours."

      - alert: LoadlineProjectionStuck
        expr: >-
          loadline_projection_faulty == 1
          or (min_over_time(loadline_projection_lag[15m]) > 0 and delta(loadline_projection_lag[15m]) >= 0)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The projection {{ $labels.projection }} of {{ $labels.dataset }} is failing or falling behind."

      - alert: LoadlineSnapshotsFailing
        expr: loadline_snapshot_faults > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Snapshots of segment {{ $labels.segment }} of {{ $labels.dataset }} are failing."

      - alert: LoadlineTriggerStale
        expr: loadline_stale_triggers > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A trigger's rows in segment {{ $labels.segment }} of {{ $labels.dataset }} are out of date."

      - alert: LoadlineDiskFilling
        expr: disk_free_bytes{job="loadline"} / disk_total_bytes{job="loadline"} < 0.15
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The data folder's disk on {{ $labels.instance }} has under 15% free."

      - alert: LoadlineHeapTight
        expr: sum by (dataset, instance) (rate(jvm_gc_pause_seconds_sum{job="loadline"}[5m])) > 0.3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} spends over 30% of its time collecting garbage."
