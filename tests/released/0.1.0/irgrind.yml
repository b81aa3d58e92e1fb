format: 1
build: gcc -g -static -o subject subject.c
threshold: 0,5 %
collect: spin
x-patient: &patient
  timeout: 1m30s
benchmarks:
  - name: café spin
    command: ./subject spin "1000"
    max: 12,000,000
    functions: {"sp*": 5%}
    env: {MODE: fast}
    stdin: irgrind.yml
    cwd: .
    setup: test -x subject
    warmup: true
    <<: *patient
  - name: parts
    command: [./subject, random, dump, first, spin, 10]
    threshold: 1.5k
    seeds: 3
    deterministic: [entropy, clock, stack, cpu]
    isolate: no-tunables
    start-time: 2030-01-31T12:00:00Z
    cpus: 2
  - name: broken
    command: ./subject fail 'no input'
    collect: requests
    env: [HOME]
