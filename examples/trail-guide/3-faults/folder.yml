name: Faults
