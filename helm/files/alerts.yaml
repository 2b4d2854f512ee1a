# Prometheus rules for nodes that are scraped as the job "belfry". The chart narrows that selector to
# its release, and puts monitoring.prometheusRule.runbookUrl into the links.
groups:
  - name: belfry
    rules:
      - alert: BelfryDown
        expr: absent(belfry_shard_owned{job="belfry"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No Belfry node has started, or none can be scraped.
          runbook_url: docs/runbooks.md#belfrydown

      - alert: BelfryShardUnowned
        expr: count by (namespace, job) (max by (namespace, job, shard) (belfry_shard_owned{job="belfry"}) == 0)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No node owns {{ $value }} of the shards, so their schedules do not fire."
          runbook_url: docs/runbooks.md#belfryshardunowned

      # A shard that is stuck commits nothing, and so adds nothing to the histogram. The window is
      # shorter than `for`, so that one failover or one burst wakes nobody.
      - alert: BelfryFiringsLate
        expr: |
          max by (namespace, job) (belfry_behind_seconds{job="belfry"}) > 5
          or
          histogram_quantile(0.99, sum by (namespace, job, le) (rate(belfry_firing_lateness_seconds_bucket{job="belfry"}[2m]))) > 5
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Firings are {{ $value | humanizeDuration }} late."
          runbook_url: docs/runbooks.md#belfryfiringslate

      - alert: BelfryQueueUnserved
        expr: |
          max by (namespace, job, queue) (belfry_queue_oldest_seconds{job="belfry"}) > 120
          unless
          sum by (namespace, job, queue) (max_over_time(belfry_queue_running{job="belfry"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No worker takes the runs of {{ $labels.queue }}. The oldest has waited {{ $value | humanizeDuration }}."
          runbook_url: docs/runbooks.md#belfryqueueunserved

      - alert: BelfrySucceedByMissed
        expr: sum by (namespace, job) (increase(belfry_overdue_total{job="belfry"}[30m])) > 0
        labels: {severity: critical}
        annotations:
          summary: A run had not succeeded within its schedule's succeed-by.
          runbook_url: docs/runbooks.md#belfrysucceedbymissed

      # Dead letters stay for 14 days, so only new ones alert.
      - alert: BelfryDeadLetters
        expr: |
          sum by (namespace, job) (belfry_dead_letters{job="belfry"}) > 0
          and
          sum by (namespace, job) (increase(belfry_outcomes_total{job="belfry", outcome=~"failed|unknown"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A run failed for good in the past hour. Dead letters: {{ $value }}."
          runbook_url: docs/runbooks.md#belfrydeadletters

      - alert: BelfryClockSkew
        expr: abs(belfry_clock_skew_seconds{job="belfry"}) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} is {{ $value | humanizeDuration }} from the brokers'."
          runbook_url: docs/runbooks.md#belfryclockskew
