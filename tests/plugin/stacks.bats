#!/usr/bin/env bats
# Calls and stacks stay right however control gets about.

load ../common
load plugin

@test "two callers that reach a leaf through one function get their exact shares" {
    build flow.c
    profile ./program split
    expect $'main;split;cheap;shared;leaf 42\nmain;split;dear;shared;leaf 2001' stacks leaf
}

@test "longjmp closes the frames that it leaves" {
    build flow.c
    profile ./program jumps
    expect 'main;jumps;descend;leaf 1100' stacks leaf
    expect 'main;jumps;after 101' stacks after
}

@test "an exception runs destructors and handlers in their own frames" {
    build throws.cpp
    profile ./program
    expect 'main;passer();thrower();leaf 110' stacks leaf
    expect 'main;passer();Guard::~Guard();cleanup 50' stacks cleanup
    expect 'main;after 70' stacks after
    [[ $(ask_of out scopes) == 'throwing 10 '* ]]
}

@test "recursion a million deep is one context" {
    build flow.c
    profile --main-stacksize=100000000 ./program deep
    expect 'main;deep;dive;leaf 15' stacks leaf
    expect '1000000 0' call dive dive
    expect "1 $(($(ask_of out self dive) + 15))" call deep dive
    expect 'main;deep;after 3' stacks after
}

@test "recursive calls that end in tail calls return to the right frame" {
    build flow.c
    profile ./program unwinds
    expect '100 0' call walk walk
    expect '100 700' call walk leaf
    expect "1 $(per_arch 1203 1403)" call unwinds walk
    expect "main;unwinds;walk $(per_arch 503 703)" stacks walk
    expect 'main;unwinds;after 3' stacks after
}

@test "mutual recursion is folded, and counted once" {
    build flow.c
    profile ./program mutual
    expect $'main;mutual;even;leaf 3\nmain;mutual;even;odd;even;leaf 1500\nmain;mutual;even;odd;leaf 2500' stacks leaf
    read -r even odd < <(ask_of out self even odd)
    expect "1 $((even + odd + 4003))" call mutual even
    expect '500 0' call odd even
}

@test "a path keeps every caller, and one repeated function at a time" {
    build flow.c
    profile ./program interprets
    expect "main;interprets;eval;outer;eval;inner;eval;leaf 201
main;interprets;eval;outer;eval;inner;outer;leaf 21" stacks leaf
}

@test "a function that comes back with a lower stack pointer has ended" {
    build flow.c
    profile ./program builds_frames
    expect '3 18' call framed prologue
    expect '3 12' call framed jumping_prologue
    expect 'main;builds_frames;framed;leaf 603' stacks leaf
    profile --collect-in=prologue ./program builds_frames
    expect 18 total
}

@test "a class's destructors, which share a name, count as one function that recurses" {
    cat >chain.cpp <<'END'
struct Link {
    Link *next;
    Link(int more) : next(more ? new Link(more - 1) : nullptr) {}
    virtual ~Link();
};
void drop(Link *link) { delete link; }
Link::~Link() { drop(next); }
int main() { Link first(3); }
END
    g++ -g -o program chain.cpp
    profile ./program
    expect '3 0' call 'drop(Link*)' 'Link::~Link()'
    needs_callgrinds_calls
    profile --toggle-collect='Link::~Link()' ./program
    callgrind --separate-recs=1 --toggle-collect='Link::~Link()' ./program
    expect_as_callgrind '' self 'Link::~Link()' 'drop(Link*)'
}

@test "a loop of tail calls is counted and stays shallow" {
    build flow.c
    profile ./program volley
    expect '2000001 999999' self ping pong
    expect '1 3000000' call volley ping
    expect '999999 999999' call ping pong
    expect 'main;volley;after 3' stacks after
}

@test "a lazily bound function is called by its caller, beside the binder" {
    build flow.c -Wl,-z,lazy
    profile ./program binds
    expect binds callers rand
    needs_callgrinds_calls
    callgrind ./program binds
    expect_as_callgrind '' call binds rand
    expect_as_callgrind '' self binds
}

@test "every kind of PLT stub costs its caller" {
    only_on amd64
    build flow.c -fno-plt
    profile ./program binds
    direct=$(ask_of out self binds)
    build flow.c -Wl,-z,now
    profile ./program binds
    expect $((direct + 3)) self binds
    # Each of these stubs is an endbr64 and a jump.
    build flow.c -Wl,-z,now,-z,ibtplt
    for record in flat stacks; do
        profile --record=$record ./program binds
        expect $((direct + 6)) self binds
    done
    expect binds callers rand
}

@test "a PLT stub of arm64 costs its caller, and the binder's does not hide the callee" {
    only_on arm64
    build flow.c -Wl,-z,now
    profile --skip-plt=no ./program binds
    direct=$(ask_of out self binds)
    for record in flat stacks; do
        profile --record=$record ./program binds
        expect $((direct + 3 * 4)) self binds
    done
    local cost
    cost=$(ask_of out call binds rand)
    build flow.c -Wl,-z,lazy
    profile ./program binds
    expect "$cost" call binds rand
}

@test "--skip-plt=no shows the stubs" {
    build flow.c -Wl,-z,now
    profile --skip-plt=no ./program binds
    [[ $(ask_of out callers rand) == 0x*' [PLT]' ]]
}

@test "a library opened where another was keeps its own names, costs and lines" {
    for name in one two; do
        build library.c -shared -fPIC -DNAME=$name -Wl,-Bsymbolic -o $name.so
    done
    build loader.c
    run -0 profile ./program ./one.so ./two.so ./one.so
    [[ ${lines[0]} == 0x* ]]
    assert_equal "${lines[1]}" "${lines[0]}"
    expect 802 self_in one.so one
    expect 401 self_in two.so two
    expect 'main;enter;two 401' stacks two
    assert_contains "$(irgrind annotate --threshold=100 --auto=no out)" library.c:enter
}

@test "generated code is counted, also after it has been rewritten" {
    build flow.c
    profile ./program generates
    expect '2 205' call generates 0x0000000000000000
    expect 'main;generates;after 3' stacks after
}

@test "tail calls into generated code tell its functions apart" {
    build flow.c
    profile ./program dispatches
    expect '201 601' self 0x0000000000000100 0x0000000000000200
}

@test "stripped code is named by its link-time address" {
    build flow.c -pie -fPIE
    address=$(nm program | sed -n 's/ T leaf$//p')
    strip program
    profile ./program split
    expect 2043 self_in program "0x$address"
}

@test "coroutines keep totals exact and the shadow stack short" {
    build flow.c
    run -0 profile ./program switches
    expect 140000 self leaf
    depth=$(sed -n 's/^frames-1: //p' <<<"$output")
    ((depth > 0 && depth < 20))
}

@test "contexts beyond the limit are merged, with a warning and the same total" {
    build flow.c
    profile ./program split
    total=$(ask_of out total)
    run -0 profile --max-contexts=20 ./program split
    assert_contains "$output" --max-contexts
    expect "$total" total
    (($(ask_of out contexts) <= 40))
    grep -q '(merged contexts)' out
}

@test "--separate-callers names and splits functions as callgrind does" {
    build flow.c
    for option in --separate-callers=2 --separate-callers2=leaf; do
        profile $option ./program split
        callgrind $option --separate-recs=1 ./program split
        expect '42 2001' self "leaf'shared'cheap" "leaf'shared'dear"
        expect_as_callgrind '' self "leaf'shared'cheap" "leaf'shared'dear"
    done
    expect_as_callgrind '' self shared dear
}

@test "--separate-recs names and splits functions as callgrind does" {
    build flow.c
    profile --separate-recs=3 ./program mutual
    callgrind --separate-recs=3 ./program mutual
    expect_as_callgrind '' self even "even'2" "even'3" odd "odd'2" "odd'3"
    profile --separate-recs=2 --separate-callers=1 ./program mutual
    callgrind --separate-recs=2 --separate-callers=1 ./program mutual
    expect_as_callgrind '' self "even'mutual" "even'2'odd" "odd'even" "odd'2'even"
}

@test "--fn-skip gives a function's cost and calls to its callers" {
    build flow.c
    profile --fn-skip=shared ./program split
    expect '2 42' call cheap leaf
    needs_callgrinds_calls
    callgrind --fn-skip=shared ./program split
    expect_as_callgrind '' self cheap dear shared
}

@test "--skip-direct-rec leaves out a function's calls to itself" {
    build flow.c
    profile --skip-direct-rec=yes ./program jumps
    expect jumps callers descend
}

@test "--collect-jumps counts jumps as callgrind does" {
    needs_callgrinds_calls
    build flow.c
    profile --collect-jumps=yes --dump-instr=yes --check-ir=yes ./program jumps
    callgrind --collect-jumps=yes --dump-instr=yes --separate-recs=1 ./program jumps
    expect_as_callgrind '' jumps jumps
    expect_as_callgrind '' jumps descend
}
