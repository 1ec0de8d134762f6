# promtool test rules alerts-test.yaml
# Each series is well for ten minutes, and then goes wrong.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="howdah", instance="nn"}', values: 1x9 0x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahUnreachable", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahUnreachable", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_coordinator_active{job="howdah", instance="nn"}', values: 1x9 0x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahHasNoCoordinator", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahHasNoCoordinator", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_coordinator_tick_age_seconds{job="howdah", instance="nn"}', values: 1x9 60+60x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahCoordinatorStuck", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahCoordinatorStuck", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_store_up{job="howdah", instance="nn"}', values: 1x9 0x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahStoreDown", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahStoreDown", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_lens_installed{job="howdah", instance="nn"}', values: 1x9 0x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahLensMissing", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahLensMissing", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_datanodes_live{job="howdah", instance="nn"}', values: 4x40}
      - {series: 'howdah_coordinator_agents{job="howdah", instance="nn"}', values: 4x9 3x30}
      - {series: 'howdah_coordinator_active{job="howdah", instance="nn"}', values: 1x40}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahAgentsMissing", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahAgentsMissing", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_coordinator_tier_problems{job="howdah", instance="nn"}', values: 0x9 1x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahTierProblem", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahTierProblem", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_coordinator_copies_removed_total{reason="corrupt", job="howdah", instance="nn"}', values: 0x9 1x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahCorruptCopies", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahCorruptCopies", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_coordinator_accesses_dropped_total{job="howdah", instance="nn"}', values: 0x9 50+50x30}
      - {series: 'howdah_coordinator_offers_total{job="howdah", instance="nn"}', values: 0+100x40}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahDropsAccesses", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahDropsAccesses", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'howdah_faults_total{kind="lens", job="howdah", instance="nn"}', values: 0x9 1+1x30}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="HowdahFaults", alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: 'count(ALERTS{alertname="HowdahFaults", alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: '{}', value: 1}]}
  # A standby has live DataNodes and counts no agents, and that is no fault.
  - interval: 1m
    input_series:
      - {series: 'howdah_coordinator_active{job="howdah", instance="active"}', values: 1x40}
      - {series: 'howdah_coordinator_active{job="howdah", instance="standby"}', values: 0x40}
      - {series: 'howdah_datanodes_live{job="howdah", instance="standby"}', values: 4x40}
      - {series: 'howdah_coordinator_agents{job="howdah", instance="standby"}', values: 0x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}
