# For `promtool test rules`. A check with no exp_alerts expects silence.
rule_files: [../../../../helm/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: all nodes are gone
    interval: 1m
    input_series:
      - {series: 'belfry_shard_owned{job="belfry", instance="a", shard="0"}', values: '1x5 stale'}
    alert_rule_test:
      - {eval_time: 8m, alertname: BelfryDown}
      - eval_time: 10m
        alertname: BelfryDown
        exp_alerts:
          - exp_labels: {job: belfry, severity: critical}
            exp_annotations:
              summary: "No Belfry node has started, or none can be scraped."
              runbook_url: docs/runbooks.md#belfrydown

  - name: a failover is quiet, and a shard that stays without an owner is not
    interval: 1m
    input_series:
      - {series: 'belfry_shard_owned{job="belfry", instance="a", shard="0"}', values: '1 1 0x10'}
      - {series: 'belfry_shard_owned{job="belfry", instance="b", shard="0"}', values: '0 0 0 1x9'}
      - {series: 'belfry_shard_owned{job="belfry", instance="a", shard="1"}', values: '1x5 0x6'}
      - {series: 'belfry_shard_owned{job="belfry", instance="b", shard="1"}', values: '0x12'}
    alert_rule_test:
      - {eval_time: 2m, alertname: BelfryShardUnowned}
      - {eval_time: 5m, alertname: BelfryShardUnowned}
      - eval_time: 8m
        alertname: BelfryShardUnowned
        exp_alerts:
          - exp_labels: {job: belfry, severity: critical}
            exp_annotations:
              summary: "No node owns 1 of the shards, so their schedules do not fire."
              runbook_url: docs/runbooks.md#belfryshardunowned

  - name: a shard that is stuck commits nothing
    interval: 1m
    input_series:
      - {series: 'belfry_behind_seconds{job="belfry", instance="a"}', values: '0 20 0 0 0+60x10'}
    alert_rule_test:
      - {eval_time: 7m, alertname: BelfryFiringsLate}
      - eval_time: 12m
        alertname: BelfryFiringsLate
        exp_alerts:
          - exp_labels: {job: belfry, severity: critical}
            exp_annotations:
              summary: "Firings are 8m 0s late."
              runbook_url: docs/runbooks.md#belfryfiringslate

  - name: firings are late for a minute, and later for good
    interval: 1m
    input_series:
      - {series: 'belfry_firing_lateness_seconds_bucket{job="belfry", instance="a", le="1.0"}', values: '0 100 100+100x8 900x12'}
      - {series: 'belfry_firing_lateness_seconds_bucket{job="belfry", instance="a", le="60.0"}', values: '0+100x23'}
      - {series: 'belfry_firing_lateness_seconds_bucket{job="belfry", instance="a", le="+Inf"}', values: '0+100x23'}
    alert_rule_test:
      - {eval_time: 7m, alertname: BelfryFiringsLate}
      - eval_time: 20m
        alertname: BelfryFiringsLate
        exp_alerts:
          - exp_labels: {job: belfry, severity: critical}
            exp_annotations:
              summary: "Firings are 59.41s late."
              runbook_url: docs/runbooks.md#belfryfiringslate

  - name: one queue has no worker, and another is only busy
    interval: 1m
    input_series:
      - {series: 'belfry_queue_oldest_seconds{job="belfry", instance="a", queue="billing/mail"}', values: '0+60x10'}
      - {series: 'belfry_queue_running{job="belfry", instance="a", queue="billing/mail"}', values: '0x10'}
      - {series: 'belfry_queue_oldest_seconds{job="belfry", instance="a", queue="billing/busy"}', values: '0+60x10'}
      - {series: 'belfry_queue_running{job="belfry", instance="a", queue="billing/busy"}', values: '4 0 4 0 4 0 4 0 4 0 4'}
    alert_rule_test:
      - {eval_time: 5m, alertname: BelfryQueueUnserved}
      - eval_time: 7m
        alertname: BelfryQueueUnserved
        exp_alerts:
          - exp_labels: {job: belfry, severity: critical, queue: billing/mail}
            exp_annotations:
              summary: "No worker takes the runs of billing/mail. The oldest has waited 7m 0s."
              runbook_url: docs/runbooks.md#belfryqueueunserved

  - name: a restart is no miss, and a miss alerts for half an hour
    interval: 1m
    input_series:
      - {series: 'belfry_overdue_total{job="belfry", instance="a"}', values: '3 3 0 0 0 1x40'}
    alert_rule_test:
      - {eval_time: 4m, alertname: BelfrySucceedByMissed}
      - eval_time: 6m
        alertname: BelfrySucceedByMissed
        exp_alerts:
          - exp_labels: {job: belfry, severity: critical}
            exp_annotations:
              summary: "A run had not succeeded within its schedule's succeed-by."
              runbook_url: docs/runbooks.md#belfrysucceedbymissed
      - {eval_time: 40m, alertname: BelfrySucceedByMissed}

  - name: old dead letters are quiet, and so are those that were redriven
    interval: 1m
    input_series:
      - {series: 'belfry_dead_letters{job="belfry", instance="a"}', values: '2x4 3x9 0x5'}
      - {series: 'belfry_outcomes_total{job="belfry", instance="a", outcome="failed"}', values: '0x4 1x15'}
      - {series: 'belfry_outcomes_total{job="belfry", instance="a", outcome="retrying"}', values: '0+5x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: BelfryDeadLetters}
      - eval_time: 6m
        alertname: BelfryDeadLetters
        exp_alerts:
          - exp_labels: {job: belfry, severity: warning}
            exp_annotations:
              summary: "A run failed for good in the past hour. Dead letters: 3."
              runbook_url: docs/runbooks.md#belfrydeadletters
      - {eval_time: 17m, alertname: BelfryDeadLetters}

  - name: a clock that is behind counts too
    interval: 1m
    input_series:
      - {series: 'belfry_clock_skew_seconds{job="belfry", instance="a"}', values: '0.1x10'}
      - {series: 'belfry_clock_skew_seconds{job="belfry", instance="b"}', values: '-0.75x10'}
    alert_rule_test:
      - {eval_time: 4m, alertname: BelfryClockSkew}
      - eval_time: 6m
        alertname: BelfryClockSkew
        exp_alerts:
          - exp_labels: {job: belfry, severity: warning, instance: b}
            exp_annotations:
              summary: "The clock of b is 750ms from the brokers'."
              runbook_url: docs/runbooks.md#belfryclockskew
