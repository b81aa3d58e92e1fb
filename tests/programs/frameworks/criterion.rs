use criterion::{criterion_group, BatchSize, BenchmarkId, Criterion};

extern "C" {
    fn checksum(rounds: i64);
    fn scan(rounds: i64);
    fn set_up(rounds: i64);
    static checksum_rounds: i64;
}

fn cases(c: &mut Criterion) {
    c.bench_function("sum", |b| unsafe {
        set_up(100_000);
        b.iter(|| checksum(checksum_rounds))
    });
    let mut group = c.benchmark_group("scan (a+b)");
    for rounds in [100, 1000] {
        group.bench_function(BenchmarkId::new("batched", rounds), |b| unsafe {
            b.iter_batched(|| set_up(100_000), |()| scan(rounds), BatchSize::SmallInput)
        });
    }
    group.finish();
    if std::env::var_os("CASES").is_some() {
        c.bench_function("panics", |b| b.iter(|| panic!("no input")));
    }
}

criterion_group!(benches, cases);

fn main() {
    if std::env::var("OWN_FILTER").is_ok() {
        return cases(&mut Criterion::default().configure_from_args().with_filter("."));
    }
    benches();
}
