deadline: 2026-02-01 23:59 UTC
late: {percent_a_day: 10, days: 2}
overrides:
  eve: {add: -2.5, reason: No report}
