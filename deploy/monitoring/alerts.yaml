# Each alert has a runbook under its name in docs/monitoring.md.
groups:
  - name: howdah
    rules:
      - alert: HowdahUnreachable
        expr: up{job=~"howdah.*"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Howdah does not answer on {{ $labels.instance }}"
          runbook: docs/monitoring.md#howdahunreachable
      - alert: HowdahHasNoCoordinator
        expr: max by (job) (howdah_coordinator_active) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "No NameNode leads the cache"
          runbook: docs/monitoring.md#howdahhasnocoordinator
      - alert: HowdahCoordinatorStuck
        expr: howdah_coordinator_tick_age_seconds > 30
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The coordinator's thread on {{ $labels.instance }} is stuck or far behind"
          runbook: docs/monitoring.md#howdahcoordinatorstuck
      - alert: HowdahStoreDown
        expr: howdah_store_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use the policy's store"
          runbook: docs/monitoring.md#howdahstoredown
      - alert: HowdahLensMissing
        expr: howdah_lens_installed == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Clients of {{ $labels.instance }} do not learn where blocks are cached"
          runbook: docs/monitoring.md#howdahlensmissing
      - alert: HowdahAgentsMissing
        expr: howdah_datanodes_live > howdah_coordinator_agents and howdah_coordinator_active == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Live DataNodes have no agent"
          runbook: docs/monitoring.md#howdahagentsmissing
      - alert: HowdahTierProblem
        expr: sum by (job, instance) (howdah_coordinator_tier_problems) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Tiers have stopped admitting blocks"
          runbook: docs/monitoring.md#howdahtierproblem
      - alert: HowdahCorruptCopies
        expr: sum by (job, instance) (increase(howdah_coordinator_copies_removed_total{reason="corrupt"}[1h])) > 0
        for: 0m
        labels: {severity: warning}
        annotations:
          summary: "Cached copies failed their checksums"
          runbook: docs/monitoring.md#howdahcorruptcopies
      - alert: HowdahDropsAccesses
        expr: sum by (job, instance) (rate(howdah_coordinator_accesses_dropped_total[5m])) > 0.1 * sum by (job, instance) (rate(howdah_coordinator_offers_total[5m]))
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "Over a tenth as many reads are dropped as ranked"
          runbook: docs/monitoring.md#howdahdropsaccesses
      - alert: HowdahFaults
        expr: sum by (job, instance) (rate(howdah_faults_total{kind!~"policy|memory"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Howdah keeps failing inside {{ $labels.instance }}"
          runbook: docs/monitoring.md#howdahfaults
