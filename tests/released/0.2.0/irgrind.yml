build: g++ -g -fno-builtin -o app app.cpp -lbenchmark
overlay: [irgrind.yml]
share: [/opt/data]
benchmarks:
  - name: work
    command: ./app
    collect: work
    floor: 5
    seeds: 2
    functions: {spin: 1%}
    metrics: {cycles: 5%, branch-misses: 50%, allocations: 0, allocated-bytes: 0, peak-bytes: 1%, syscalls: 0}
    expect: ^done
    status: 0
    teardown: 'true'
    time-boxed: false
    steady: yes
  - name: suite
    command: ./app --benchmark_color=false
    harness: google-benchmark
    cases: {'small/*': {threshold: 2%}}
