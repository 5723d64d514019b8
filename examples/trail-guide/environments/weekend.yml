variables:
  night: Saturday
  hikers: 5
