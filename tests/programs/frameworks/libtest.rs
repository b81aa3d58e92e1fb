#![feature(test)]
extern crate test;

extern "C" {
    fn checksum(rounds: i64);
    fn scan(rounds: i64);
    fn set_up(rounds: i64);
    static checksum_rounds: i64;
}

#[bench]
fn sum(b: &mut test::Bencher) {
    unsafe { set_up(100_000) };
    b.iter(|| unsafe { checksum(checksum_rounds) })
}

#[bench]
fn clocked(b: &mut test::Bencher) {
    test::black_box(std::time::Instant::now());
    b.iter(|| unsafe { checksum(checksum_rounds) })
}

mod sum_of {
    #[bench]
    fn scan(b: &mut test::Bencher) {
        b.iter(|| unsafe { super::scan(1000) })
    }
}

#[bench]
#[ignore]
fn ignored(_: &mut test::Bencher) {}

#[test]
fn no_benchmark() {}
