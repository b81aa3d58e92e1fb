deterministic: yes
isolate: yes
collect: spin
benchmarks:
  - name: tree
    command: ./subject random spin 10 dump first child 100
    seeds: 2
    max: 1000
    functions: {spin: 1%}
  - name: timer
    command: ./subject timer spin 1000
