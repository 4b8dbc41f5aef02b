# A rollout that uses gate.yaml and guard.yaml. Put in your own workload, experiment and cohort.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: matchmaker
spec:
  replicas: 10
  selector:
    matchLabels:
      app: matchmaker
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: matchmaker
  strategy:
    canary:
      analysis:
        templates:
          - templateName: runledger-guard
        args: &cohort
          - name: experiment
            value: skill-matching
          - name: cohort
            value: treatment-b
      steps:
        - setWeight: 10
        - pause: { duration: 5m }
        - analysis:
            templates:
              - templateName: runledger-gate
            args: *cohort
        - setWeight: 50
        - pause: { duration: 5m }
        - analysis:
            templates:
              - templateName: runledger-gate
            args: *cohort
