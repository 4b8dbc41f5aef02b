jobs:
  - name: backup
    schedule:
      cron: '30 2 * * MON-FRI'
      timezone: Europe/Berlin
      scheduler: debian
    grace: 25m

  - name: loyalty-points
    schedule:
      every: 5m
      offset: 30s
    grace: 7m
    cohorts: [control, double-points]
    experiment: loyalty
    lease: 1m
    mode: shadow
    onBreach: freeze
    tolerance: 1
    atLeast: { treated: 400 }
    startsAt: 2020-06-01T04:00+02:00
    sloTarget: 0.999
    advanceAfter: 3
    after: [backup, cache-warmer]
    startWithin: 2m
    minDuration: 5s

  - name: cache-warmer
    schedule: { within: 1h }
    grace: 10m
