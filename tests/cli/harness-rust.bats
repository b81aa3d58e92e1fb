#!/usr/bin/env bats
# criterion and libtest, in one package that Cargo builds from Debian's crates.

load ../common
load frameworks

CRATES=/usr/share/cargo/registry

setup_file() {
    export PACKAGE=$BATS_FILE_TMPDIR/package RUSTC_BOOTSTRAP=1 CARGO_HOME=$BATS_FILE_TMPDIR/home
    mkdir -p "$PACKAGE"/{.cargo,benches,src}
    cd "$PACKAGE" || return
    cp "$FRAMEWORKS/criterion.rs" benches/timings.rs
    cp "$FRAMEWORKS/libtest.rs" src/lib.rs
    printf '%s\n' '[source.crates-io]' 'replace-with = "debian"' '[source.debian]' \
        "directory = \"$CRATES\"" >.cargo/config.toml
    # Criterion itself is left unoptimised, which halves the time that it takes to build.
    cat >Cargo.toml <<'END'
package = {name = "sample", version = "0.1.0", edition = "2021"}
dev-dependencies = {criterion = "0.3"}
bench = [{name = "timings", harness = false}]
profile.bench.package."*" = {opt-level = 0}
END
    cat >build.rs <<'END'
fn main() {
    println!("cargo:rerun-if-changed=work.o");
    println!("cargo:rustc-link-arg={}/work.o", env!("CARGO_MANIFEST_DIR"));
}
END
}

setup() {
    needs cargo
    compgen -G "$CRATES/criterion-0.3.*" >/dev/null || skip "criterion is not installed"
    cd "$PACKAGE" || return
    work 10000
}

# program TARGET: where Cargo has built it.
program() {
    find target/release/deps -name "$1-*" -type f -executable
}

@test "criterion under cargo bench: each case counts one iteration, and fails alone" {
    suite criterion 'cargo bench'
    irgrind bench -o base
    local batched='b/timings/scan (a+b)/batched'
    assert_equal "$(names base)" "b/timings/sum $batched/100 $batched/1000"
    assert_count base b/timings/sum 20001 40
    assert_count base "$batched/100" 201 40
    work 11000
    irgrind bench -o out
    assert_only_regression base out b/timings/sum checksum
    assert_lacks "$output" 'status 127' # of its look for gnuplot

    suite criterion 'cargo bench --bench timings panics\|sum' 'env: {CASES: faults}'
    run -2 irgrind bench -o out
    assert_equal "$(names out)" "b/timings/sum b/timings/panics"
    assert_contains "$(field out b/timings/panics error)" "no input"

    suite criterion 'cargo bench --bench timings' 'env: {OWN_FILTER: 1}'
    run -2 irgrind bench -o out --filter=b/timings/sum
    assert_contains "$output" 'did not run just the case that it was asked for'
}

@test "criterion without its symbols is found by its clock reads" {
    cargo bench --no-run --quiet
    strip -o stripped "$(program timings)"
    suite criterion ./stripped
    irgrind bench -o out --filter='b/*/1000'
    assert_count out 'b/scan (a+b)/batched/1000' 2001 200
    assert_equal "$(field out 'b/scan (a+b)/batched/1000' reported)" null
}

@test "libtest under cargo bench: each case counts one iteration, and fails alone" {
    suite libtest 'cargo bench -- --skip clocked'
    irgrind bench -o base
    assert_equal "$(names base)" "b/sample/sum b/sample/sum_of::scan"
    assert_count base b/sample/sum 20001 40
    assert_count base b/sample/sum_of::scan 2001 40
    work 11000
    irgrind bench -o out
    assert_only_regression base out b/sample/sum checksum

    suite libtest 'cargo test'
    run -2 irgrind bench -o out
    assert_contains "$output" "not \`cargo bench\`"
}

@test "a case that reads the clock itself gets the framework's figure, which no count is compared with" {
    suite libtest 'cargo bench --lib clocked'
    run -0 irgrind bench -o base
    assert_contains "$output" "the framework's own figure"
    assert_count base b/sample/clocked 20001 40
    assert_equal "$(field base b/sample/clocked profile)" null

    jq '.benchmarks[0].reported = false' base/results.json >counted.json
    run -2 irgrind gate counted.json base
    assert_contains "$output" "not counted alike"
}

@test "gate --against builds each side of a workspace with Cargo, and runs a case in its package" {
    export GIT_CONFIG_GLOBAL=/dev/null EMAIL=test@example.org GIT_AUTHOR_NAME=Test GIT_COMMITTER_NAME=Test
    mkdir "$BATS_TEST_TMPDIR/project" && cd "$BATS_TEST_TMPDIR/project"
    echo 'workspace.members = ["one", "two"]' >Cargo.toml
    for package in one two; do
        mkdir -p $package/benches
        touch $package/data
        echo "package = {name = \"$package\", version = \"0.1.0\", edition = \"2021\"}" >$package/Cargo.toml
        cat >$package/benches/speed.rs <<'END'
#![feature(test)]
extern crate test;
#[bench]
fn sum(b: &mut test::Bencher) {
    std::fs::read("data").unwrap();
    b.iter(|| (0..test::black_box(10000u64)).map(test::black_box).sum::<u64>())
}
END
    done
    printf '%s\n' target Cargo.lock >.gitignore
    suite libtest 'cargo bench --workspace'
    git init -q -b main && git add -A && git commit -qm Base
    sed -i s/10000/11000/ two/benches/speed.rs
    run -1 irgrind gate --against main --no-cache --format=json:../gate.json
    assert_equal "$(jq -c '[.benchmarks[] | [.name, .status, (.delta / .base * 100 | round)]]' ../gate.json)" \
        '[["b/two/speed/sum","regressed",10],["b/one/speed/sum","unchanged",0]]'
}
