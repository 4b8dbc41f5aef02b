apiVersion: v1
kind: Secret
metadata:
  name: database
stringData:
  password: s3cret
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: invoices
  namespace: billing
spec:
  schedule: '0 3 * * *'
  timeZone: America/New_York
  startingDeadlineSeconds: 120
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: 600
      template:
        spec:
          containers:
            - name: invoices
              image: invoices:1.10
              args: [--token, s3cret]
---
apiVersion: v1
kind: List
items:
  - apiVersion: batch/v1
    kind: CronJob
    metadata: { name: invoices, namespace: staging }
    spec: { schedule: '@hourly' }
  - apiVersion: batch/v1
    kind: CronJob
    metadata: { name: reindex }
    spec: { schedule: '*/10 * * * *', suspend: true }
