name: Sum
validator_flags: float_tolerance 0.01
limits:
  memory: 512
