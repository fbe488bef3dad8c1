packages:
  - packages/*
  - examples
  - test
  - bench
