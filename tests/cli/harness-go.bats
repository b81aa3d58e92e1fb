#!/usr/bin/env bats
# Go's own benchmarks.

load ../common
load frameworks

setup() {
    needs go
    export GOCACHE=$ROOT/build/go-cache
    cp -r "$PROGRAMS/go/suite" "$BATS_TEST_TMPDIR" && cd "$BATS_TEST_TMPDIR/suite" || return
}

# The instructions in a round of Checksum, from its machine code: those up to the backward branch.
round() {
    go test -c -o one.test
    objdump -d --no-show-raw-insn --disassemble=example.com/suite.Checksum one.test | awk -F '[:\t ]+' '
        /^ +[0-9a-f]+:/ { place[$2] = ++count; if ($3 ~ /^j/ && $4 in place) print count - place[$4] + 1 }'
}

@test "each case counts an iteration without set-up and pauses, repeats, and fails alone" {
    export GOFLAGS=-ldflags=-B=0x1234 # a build id, as newer versions give by default
    irgrind init
    irgrind bench -o base
    same=go/BenchmarkSame
    assert_equal "$(names base)" "go/BenchmarkChecksum $same/plain_(a+b) $same/plain_(a+b)/paused $same/worker go/inner/BenchmarkEmpty"
    round=$(round)
    assert_count base go/BenchmarkChecksum $((100000 * round)) 30
    assert_count base "$same/plain_(a+b)" $((50000 * round)) 30
    assert_count base "$same/plain_(a+b)/paused" $((50000 * round)) 30
    assert_count base $same/worker $((50000 * round)) 2500
    assert_count base go/inner/BenchmarkEmpty 1 10
    assert_equal "$(jq -c .run.self_skipped base/results.json)" '["go/BenchmarkSkipped"]'
    assert_equal "$(jq -c '[.benchmarks[].doubts // empty]' base/results.json)" '[]'
    assert_contains "$(jq -r '.functions[]' base/results.json)" $'.Checksum\twork.go\t'
    assert_equal "$(jq '[.benchmarks[].exact] | all' base/results.json)" true

    sed -i 's/Rounds = 100000/Rounds = 110000/' work.go
    irgrind bench -o a-folder-with-a-longer-name
    assert_only_regression base a-folder-with-a-longer-name go/BenchmarkChecksum example.com/suite.Checksum
}

@test "the command's flags hold, and a stripped program keeps its names" {
    suite go 'go test -run X -bench Checksum -benchtime 3x -count=5 -cpu 2 -ldflags "-s -w" .'
    irgrind bench -o out
    assert_equal "$(names out) $(field out b/BenchmarkChecksum iterations)" 'b/BenchmarkChecksum 3'
    assert_count out b/BenchmarkChecksum $((100000 * $(round))) 30
    assert_contains "$(irgrind report out/profiles/*.callgrind)" example.com/suite.Checksum
}

@test "a case that only queues work for a goroutine is pointed out" {
    cat >queue_test.go <<'END'
package suite

import "testing"

func BenchmarkQueue(b *testing.B) {
	jobs := make(chan int, 1000)
	go func() {
		for n := range jobs {
			Checksum(n)
		}
	}()
	for i := 0; i < b.N; i++ {
		jobs <- 50000
	}
}
END
    suite go 'go test -bench Queue .'
    irgrind bench -o out
    run -0 irgrind gate out out
    assert_contains "$output" 'b/BenchmarkQueue: The candidate wakes or starts a thread or goroutine but waits for none'
}

@test "a parent that skips the rest, and a package that exits at once, are named" {
    printf '%s\n' 'package inner' 'import "testing"' 'func TestMain(*testing.M) {}' >inner/main_test.go
    cat >parent_test.go <<'END'
package suite

import "testing"

func BenchmarkParent(b *testing.B) {
	b.Run("small", func(b *testing.B) { Checksum(b.N) })
	b.Skip("the large one is for nightly runs")
}
END
    suite go 'go test -bench Parent\|Empty ./...'
    irgrind bench -o out
    run -0 irgrind gate out out
    assert_contains "$output" 'not measured: b/BenchmarkParent, b/inner/TestMain.'
}

@test "a TestMain that runs other cases than the one asked for is an error" {
    printf '%s\n' 'package inner' 'import ("flag"; "testing")' 'func BenchmarkOther(b *testing.B) {}' \
        'func TestMain(m *testing.M) { flag.Parse(); flag.Set("test.bench", "."); m.Run() }' >inner/main_test.go
    suite go 'go test -bench . ./inner'
    run -2 irgrind bench -o out
    assert_contains "$output" 'did not run just the case that it was asked for'
}

@test "a program without any names falls back on its own report" {
    work=$((100000 * $(round)))
    go test -c -ldflags=-s -o stripped.test
    sed -i 's/\.gopclntab/.something/' stripped.test
    suite go './stripped.test -test.bench=Checksum'
    run -0 irgrind bench -o out
    assert_count out b/BenchmarkChecksum $work 2000
    assert_equal "$(field out b/BenchmarkChecksum profile)" null
}

@test "a case that fails, a build that fails and a flag that cannot hold are errors" {
    suite go 'go test -bench=Nothing .'
    run -2 irgrind bench -o out
    assert_contains "$output" 'has no case'
    suite go 'go test -cpu 1,2'
    run -2 irgrind bench -o out
    assert_contains "$output" 'give one number'
    suite go 'go test -cover'
    run -2 irgrind bench -o out
    assert_contains "$output" 'has -cover in its command'
    suite go 'go test -bench'
    run -2 irgrind bench -o out
    assert_contains "$output" 'no value for -bench'

    suite go '[go, test, -bench=Checksum|Empty|Fails, ./...]'
    echo 'func BenchmarkFails(b *testing.B) { b.Run("inner", func(b *testing.B) { b.Fail() }) }' >>work_test.go
    sed -i 's/Stat("inner/Stat("absent/' inner/inner_test.go
    run -2 irgrind bench -o out
    assert_contains "$output" "not run in the package's folder"
    assert_equal "$(jq -c '[.benchmarks[] | [.name, has("error")]]' out/results.json)" \
        '[["b/BenchmarkChecksum",false],["b/BenchmarkFails/inner",true],["b/inner/BenchmarkEmpty",true]]'
    echo 'var _ int = ""' >>inner/inner_test.go
    run -2 irgrind bench -o out
    assert_contains "$output" 'inner_test.go:'
}

@test "--against runs each side in its own package's folder" {
    echo 1000 >inner/rounds
    cat >inner/inner_test.go <<'END'
package inner
import ("example.com/suite"; "fmt"; "os"; "testing")
func BenchmarkData(b *testing.B) {
    file, _ := os.Open("rounds")
    var rounds int
    fmt.Fscan(file, &rounds)
    b.ResetTimer()
    for i := 0; i < b.N; i++ { suite.Checksum(rounds) }
}
END
    suite go 'go test -bench=. ./inner'
    git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm base
    echo 1100 >inner/rounds
    run -1 irgrind gate --against HEAD --format=json:../gate.json
    assert_equal "$(jq '.benchmarks[0] | .delta / .base * 100 | round' ../gate.json)" 10
}

@test "--against sees a change to what cgo includes from another folder, which Go's cache does not" {
    mkdir -p ../cgo/c ../cgo/work && cd ../cgo
    cp "$PROGRAMS/spin.h" c
    echo 'enum { ROUNDS = 10000 };' >c/rounds.h
    printf 'module example.com/cgo\ngo 1.19\n' >go.mod
    cat >work/work.go <<'END'
package main
// #include "../c/spin.h"
// #include "../c/rounds.h"
// SPINNER(checksum);
// static void work(void) { checksum(ROUNDS); }
import "C"
func main() { C.work() }
END
    printf '%s\n' 'build: go build -o app ./work' 'benchmarks: [{name: app, command: ./app, collect: checksum}]' >irgrind.yml
    git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm base
    sed -i s/10000/30000/ c/rounds.h
    run -1 irgrind gate --against HEAD --no-cache --format=json:../gate.json
    assert_equal "$(jq '.benchmarks[0].delta' ../gate.json)" 40000
}
