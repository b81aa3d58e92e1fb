#!/usr/bin/env bats
# What each side of `gate --against` holds, and that it runs nothing else.

load ../common
load repository

READER='gcc -static -o app app.c'

@test "make rebuilds a committed file exactly when it would in the checkout" {
    # shellcheck disable=SC2016
    printf '%s\n' 'app: app.c rounds.h; gcc -static -include rounds.h -o app app.c' \
        'rounds.h: z.in; echo "#define ROUNDS $$(cat z.in)" >$@' 'app.c: z.y; false' >Makefile
    echo 10000 >z.in
    touch -d '1 hour ago' z.in z.y
    sed -i 's/^build: .*/build: make -s/' irgrind.yml
    commit
    touch -d '1 minute ago' rounds.h
    echo 20000 >z.in
    gate 1 --against HEAD
    assert_delta 20000
}

@test "products outside the tree are never taken for the other side's" {
    local out=$BATS_TEST_TMPDIR/out
    echo "$out: rounds.h; gcc -static -include rounds.h -o $out app.c" >Makefile
    suite "build: make -s; cp $out app" 'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 20000
    local _
    for _ in first second; do
        gate 1 --against HEAD --no-cache
        assert_delta 20000
    done
}

@test "nor are those of a build that is not traced" {
    local out=$BATS_TEST_TMPDIR/out _
    echo '#include <sys/ptrace.h>
int main(void) { return ptrace(PTRACE_TRACEME, 0, 0, 0) != 0; }' | gcc -o ../debugger -xc -
    printf '%s\n' "$out: rounds.h; gcc -static -include rounds.h -o $out app.c" 'app.c: spin.h; false' >Makefile
    touch app.c # which must stay the newer
    suite "build: ${out%/*}/debugger; make -s; cp $out app" 'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 20000
    for _ in first second; do
        gate 1 --against HEAD
        assert_delta 20000
    done

    suite "build: make -s; cp $out app" 'benchmarks: [{name: app, command: ./app}]'
    git commit -qm Change irgrind.yml
    gcc -o ../no-ptrace "$PROGRAMS/no_ptrace.c"
    export ASAN_OPTIONS=detect_leaks=0 # which needs ptrace
    run -1 ../no-ptrace irgrind gate --against HEAD
    assert_contains "$output" "trying again with every file new"
    assert_contains "$output" "+20,000"

    rm "$out"
    suite "build: test -f $out || make -s" "benchmarks: [{name: app, command: $out}]"
    git commit -qm Change irgrind.yml
    for _ in first second; do
        run -2 ../no-ptrace irgrind gate --against HEAD
        assert_contains "$output" "ran $out"
    done
}

@test "each side is written by its own attributes" {
    git config filter.z.clean 'gzip -n'
    git config filter.z.smudge 'gzip -d'
    echo 'rounds.h filter=z' >.gitattributes
    git add --renormalize .
    commit
    echo >.gitattributes
    git add --renormalize .
    commit
    gate 0 --against HEAD~
    assert_delta 0
}

@test "a submodule may have moved or be gone, but its commit must be there" {
    git init -q ../part
    (cd ../part && rounds 10000 && commit)
    git submodule -q add ../part part
    echo '#include "part/rounds.h"' >rounds.h
    sed -i 's/^build: /&test ! -d part || git -C part rev-parse HEAD:rounds.h; /' irgrind.yml
    commit
    git tag base
    git mv part moved
    echo '#include "moved/rounds.h"' >rounds.h
    (cd moved && rounds 13000 && commit)
    commit
    gate 1 --against base
    assert_delta 6000

    git update-index --cacheinfo "160000,$(git rev-parse HEAD),moved"
    git commit -q -m Change
    git add moved
    gate 2 --against HEAD
    assert_contains "$output" "of the submodule moved; \`git fetch\` it there"

    git rm -qf moved
    rounds 14000
    gate 1 --against base --no-cache
    assert_delta 8000
}

@test "a sparse checkout has a sparse base, and partial clones work" {
    mkdir extra
    echo 'SPINNER(pad); __attribute__((constructor)) void more(void) { pad(90000); }' >extra/more.h
    printf '%s\n' '#if __has_include("extra/more.h")' '#include "extra/more.h"' '#endif' >>app.c
    commit
    rounds 20000
    commit
    git config uploadpack.allowFilter true
    git config uploadpack.allowAnySHA1InWant true
    local option
    for option in --sparse --filter=blob:none --filter=tree:0; do
        git clone -q "$option" "file://$PWD" "../clone$option"
        gate 1 --against HEAD~ -c "../clone$option/irgrind.yml"
        assert_delta 20000
    done
}

@test "LFS files are filled in as the user's are, and a pointer is an error" {
    needs git-lfs
    git lfs install --local --skip-repo
    git lfs track data
    add_reader
    suite "build: $READER" 'benchmarks: [{name: app, command: ./app data}]'
    input data 10000
    commit
    input data 20000
    commit
    gate 1 --against HEAD~
    assert_delta 20000
    git cat-file blob HEAD:data >data
    gate 2 --against HEAD
    assert_contains "$output" "read data, which is a Git LFS pointer"
}

@test "absolute paths and PATH lead to each side's own files, or are an error" {
    local top
    top=$(pwd -P)
    gcc -static -include rounds.h -o app app.c
    suite "build: cd $top; git log -1; gcc -g -static -include rounds.h -o app app.c" 'benchmarks:' \
        "- {name: absolute, command: $top/app}" '- {name: searched, command: app}'
    commit
    rounds 20000
    if unshare -Urm true 2>/dev/null; then
        local before
        before=$(snapshot)
        PATH=$top:$PATH gate 1 --against HEAD
        assert_equal "$(verdict '.benchmarks | map(.functions[0] | [.name, .delta])')" '[["checksum",20000],["checksum",20000]]'
        assert_equal "$(snapshot)" "$before"
    fi
    gate 2 --against HEAD --off=directory
    assert_contains "$output" "the build opened $top/"
    sed -i 's/cd [^;]*;//' irgrind.yml
    git commit -q -m Change irgrind.yml
    PATH=$top:$PATH gate 2 --against HEAD --off=directory
    assert_contains "$output" "opened $top/app in your checkout"
    assert_equal "$(verdict '.benchmarks[1] | [.name, .delta]')" '["searched",20000]'
}

@test "an editable install imports each side's package, and any other is an error" {
    unshare -Urm true 2>/dev/null || skip "no user namespaces"
    mkdir -p src/words bench
    echo 'sum(range(10000))' >src/words/__init__.py
    echo 'import words' >bench/run.py
    printf '%s\n' .venv __pycache__ >.gitignore
    /usr/bin/python3 -m venv --without-pip .venv
    local packages=(.venv/lib/python*/site-packages)
    echo "$PWD/src" >"${packages[0]}/words.pth"
    suite 'benchmarks: [{name: words, command: python bench/run.py}]'
    commit
    echo 'sum(range(90000))' >src/words/__init__.py
    local search=$PWD/.venv/bin:$PATH
    PATH=$search gate 1 --against HEAD
    PATH=$search gate 2 --against HEAD --off=directory
    assert_contains "$output" "opened $(pwd -P)/src/words/"
    cp -r src/words "${packages[0]}"
    PATH=$search gate 2 --against HEAD
    assert_contains "$output" "site-packages/words/__init__.py in place of the project's src/words/__init__.py"
    echo "build: cp -r src/words ${packages[0]}" >>irgrind.yml
    PATH=$search gate 2 --against HEAD
    assert_contains "$output" "The base failed: used the shared"
}

@test "a copy that was installed or built before is an error" {
    local bin=$BATS_TEST_TMPDIR/bin
    mkdir "$bin"
    gcc -static -include rounds.h -o "$bin/app" app.c
    sed -i 's/command: .\/app/command: app/' irgrind.yml
    commit
    rounds 20000
    PATH=$bin:$PATH gate 2 --against HEAD
    assert_contains "$output" "used $bin/app in place of the project's app"
    echo "share: [$bin/app]" >>irgrind.yml
    PATH=$bin:$PATH gate 0 --against HEAD

    gcc -g -static -include rounds.h -o "$bin/tool" "$(pwd -P)/app.c"
    suite "benchmarks: [{name: app, command: $bin/tool}]"
    commit
    rounds 30000
    gate 0 --against HEAD
    assert_contains "$output" "Neither the build nor a benchmark uses any of the files that changed."
    echo >>app.c
    gate 2 --against HEAD
    assert_contains "$output" "ran $bin/tool, which was built from app.c before"

    git checkout -q app.c
    cp "$bin/app" .
    suite 'share: [app]' 'benchmarks: [{name: app, command: ./app}]'
    gate 2 --against HEAD
    assert_contains "$output" "ran app, which is shared"
}

@test "overlay lets the change that adds a benchmark pass, and the error names it" {
    git rm -q --cached app.c irgrind.yml
    git commit -q -m Change
    gate 2 --against HEAD
    assert_contains "$output" "It looked for app.c, which only the working tree has; if that is a part of the benchmarks, name it under \`overlay\`"
    echo 'overlay: [app.c]' >>irgrind.yml
    gate 0 --against HEAD
    assert_contains "$output" "the base too has the working tree's app.c, so those changes are not measured"
    rounds 20000
    gate 1 --against HEAD
    assert_delta 20000
}

@test "overlay replaces a folder whole, and writes through no link of the base's" {
    mkdir ../outside
    echo precious >../outside/rounds.h
    ln -s "$BATS_TEST_TMPDIR/outside" linked
    mkdir bench
    touch bench/old
    sed -i 's/^build: /&test ! -e bench\/old; /; s/rounds.h/linked\/&/' irgrind.yml
    commit
    rm linked
    mkdir linked
    mv rounds.h linked
    mv bench/old bench/new
    echo 'overlay: [bench/, linked/rounds.h]' >>irgrind.yml
    gate 0 --against HEAD
    assert_delta 0
    assert_equal "$(cat ../outside/rounds.h)" precious
}

@test "share gives each side its own copy of ignored files, and the errors name it" {
    add_reader
    input data/large 10000
    echo data >>.gitignore
    suite "build: $READER" 'benchmarks: [{name: app, command: ./app data/large, teardown: rm -rf data}]'
    commit
    gate 2 --against HEAD
    assert_contains "$output" "looked for data, which git ignores, so the copy lacks it; have \`build\` make it, or name it under \`share\`"
    sed -i 's/app data.large/app, stdin: data\/large/' irgrind.yml
    gate 2 --against HEAD
    assert_contains "$output" "It looked for data, which git ignores"
    git checkout -q irgrind.yml
    echo 'share: data' >>irgrind.yml
    sed -i 's/checksum(rounds)/checksum(rounds + 5000)/' app.c
    gate 1 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].functions[0].delta')" 10000
    [[ -s data/large ]]
}

@test "overlay and share refuse what would compare nothing" {
    touch app
    refuses() {
        git checkout -q irgrind.yml
        echo "$1" >>irgrind.yml
        gate 2 --against HEAD
        assert_contains "$output" "$2"
    }
    refuses 'overlay: [.]' 'the whole checkout'
    refuses 'overlay: [absent]' 'names absent, which is not in'
    refuses 'overlay: [../tmp]' 'outside the checkout'
    refuses 'overlay: [app]' 'git ignores it; name it under'
    refuses 'share: [app.c]' 'which git tracks'
}

@test "nor are they when only the build's rules change, or a killed run left them" {
    local out=$BATS_TEST_TMPDIR/out
    echo "$out: app.c; gcc -static -DROUNDS=10000 -o $out app.c" >Makefile
    suite 'build: make -s' "benchmarks: [{name: app, command: $out}]"
    commit
    sed -i s/10000/20000/ Makefile
    gate 1 --against HEAD --no-cache
    assert_delta 20000
    touch "$out"
    gate 2 --against HEAD --no-cache
    assert_contains "$output" "ran $out as an earlier build left it"
    sed -i 's/20000/10000/; s/: app.c/& Makefile/' Makefile
    commit
    sed -i 's/10000/20000/; s/ Makefile//' Makefile
    touch "$out"
    gate 1 --against HEAD --no-cache
    assert_contains "$output" "the working tree used $out as an earlier build left it"
    assert_delta 20000
    sed -i "s|$out|&-new|g" Makefile irgrind.yml
    gate 2 --against HEAD
    assert_contains "$output" "ran $out-new, which only the working tree's build or setup made"
}

@test "CMake's settings outside the tree do not carry over" {
    needs cmake
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(app NONE)' 'set(ROUNDS 10000 CACHE STRING "")' \
        'configure_file(rounds.in rounds.h)' >CMakeLists.txt
    echo '#define ROUNDS @ROUNDS@' >rounds.in
    sed -i "s|^build: |&cmake -B $BATS_TEST_TMPDIR/out; cp $BATS_TEST_TMPDIR/out/rounds.h .; |" irgrind.yml
    commit
    sed -i s/10000/20000/ CMakeLists.txt
    gate 1 --against HEAD
    assert_delta 20000
}

@test "a build may not take the project's code from another worktree, an installed header or an old archive" {
    local old=$BATS_TEST_TMPDIR/old
    refuses() {
        suite "build: $1" "${3-}" 'benchmarks: [{name: app, command: ./app}]'
        gate 2 --against HEAD
        assert_contains "$output" "the build used $2"
    }
    git worktree add -q --detach "$old"
    mkdir ../include out
    cp rounds.h ../include
    echo out >>.gitignore
    gcc -c -include rounds.h app.c -o out/app.o
    ar rc out/libapp.a out/app.o
    cp out/libapp.a ../include
    rounds 15000
    commit
    rounds 20000
    echo >>app.c
    refuses "gcc -include rounds.h -o app $old/app.c" "$old/"
    refuses "gcc -include $BATS_TEST_TMPDIR/include/rounds.h -o app app.c" "$BATS_TEST_TMPDIR/include/rounds.h in place"
    refuses "gcc -c -include rounds.h app.c; ar rc libapp.a app.o; gcc -o app -L$BATS_TEST_TMPDIR/include -L. -lapp" \
        "$BATS_TEST_TMPDIR/include/libapp.a in place of the project's libapp.a"
    mkdir include
    echo '/* new */' >include/public.h
    echo '/* of some release */' >../include/public.h
    refuses "gcc -include rounds.h -I$BATS_TEST_TMPDIR/include -include public.h -o app app.c" "$BATS_TEST_TMPDIR/include/public.h in place"
    refuses 'gcc -o app out/libapp.a' "the shared out/libapp.a in place of the project's app.c" 'share: [out]'
}

@test "shared products are made anew by each side" {
    echo 'app: app.c; gcc -static -DROUNDS=10000 -o app app.c' >Makefile
    suite 'build: make -s' 'share: [app]' 'benchmarks: [{name: app, command: ./app}]'
    commit
    sed -i s/10000/20000/ Makefile
    make -s
    gate 1 --against HEAD
    assert_delta 20000
}

@test "a submodule that a switch of branches left behind is an error" {
    git init -q ../part
    (cd ../part && commit && commit)
    git submodule -q add ../part part
    commit
    git -C part checkout -q HEAD~
    gate 2 --against HEAD
    assert_contains "$output" "run \`git submodule update\`"
}

@test "an input that shrinks as the code slows is an error, and an ignored source is pointed out" {
    add_reader
    input data 20000
    suite 'build: gcc -static -o app *.c' 'benchmarks: [{name: app, command: ./app data}]'
    echo 'gen*' >>.gitignore
    commit
    input data 9000
    touch generic.c
    gate 0 --against HEAD
    assert_contains "$output" "Each side's benchmarks read their own data."
    assert_contains "$output" "git ignores generic.c"
    sed -i 's/checksum(rounds)/checksum(2 * rounds)/' app.c
    gate 2 --against HEAD --keep=../kept
    assert_contains "$output" 'inputs: ["data crc32:'
    run -2 irgrind gate ../kept/base ../kept/candidate
    echo 'overlay: [data]' >>irgrind.yml
    gate 1 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].functions[0].delta')" 18000
}

@test "a folder of inputs counts as they do" {
    input corpus/a 20000
    input corpus/b 20000
    add_reader
    # shellcheck disable=SC2016
    suite "build: $READER" 'benchmarks: [{name: app, command: [sh, -c, "for f in corpus/*; do ./app $f; done"]}]'
    commit
    rm corpus/b
    sed -i 's/checksum(rounds)/checksum(2 * rounds)/' app.c
    gate 2 --against HEAD
    assert_contains "$output" '["corpus/b missing"]'
}

@test "a product of a setup is an error each time, and a leftover program is made anew" {
    local out=$BATS_TEST_TMPDIR/out cause
    suite "benchmarks: [{name: app, command: $out, setup: test -f $out || gcc -static -include rounds.h -o $out app.c}]"
    commit
    rounds 20000
    for cause in "ran $out" "read $out as an earlier run left it"; do
        gate 2 --against HEAD
        assert_contains "$output" "$cause"
    done

    echo 'program: app.c; gcc -static -include rounds.h -o program app.c' >Makefile
    suite 'build: make -s' 'benchmarks: [{name: app, command: ./program}]'
    commit
    make -s
    rounds 30000
    gate 1 --against HEAD
    assert_delta 20000
}

@test "scripts may not come from a package of the project's name, or from shared products" {
    local vendor=node_modules/own
    mkdir -p "$vendor" dist tool/formats
    printf '%s\n' node_modules dist >.gitignore
    echo '{"name": "own"}' >package.json
    echo ': 1' | tee index.js dist/bundle.js tool/formats/other.js
    echo ': 0' | tee "$vendor/index.js" node_modules/other.js
    runs() {
        suite 'share: [node_modules, dist, /absent/elsewhere]' "benchmarks: [{name: a, command: sh $2}]"
        gate "$1" --against HEAD
    }
    suite 'benchmarks: [{name: a, command: sh index.js}]'
    commit
    echo ': 2' | tee index.js tool/formats/other.js
    runs 2 "$vendor/index.js"
    assert_contains "$output" "in place of the project's index.js"
    runs 2 dist/bundle.js
    assert_contains "$output" "ran dist/bundle.js, which is shared"
    runs 0 node_modules/other.js
}

@test "a library of the project's name is an error only if its own program asks for it" {
    local lib=$BATS_TEST_TMPDIR/lib
    mkdir "$lib"
    echo 'void work(void) {}' >work.c
    gcc -shared -fPIC -o "$lib/libwork.so" work.c
    echo '#include <unistd.h>
void work(void); int main(int argc, char **argv) { work(); return argc > 1 && execv(argv[1], argv + 1); }' >driver.c
    gcc -o ../driver driver.c -L"$lib" -lwork -Wl,-rpath,"$lib"
    local build="gcc -O1 -shared -fPIC -o libwork.so work.c; gcc -o linked driver.c -L. -lwork -Wl,-rpath,$lib; gcc -o whole driver.c work.c"
    suite "build: $build" 'benchmarks:' '- {name: linked, command: ./linked}' \
        "- {name: driven, command: $BATS_TEST_TMPDIR/driver ./whole}"
    commit
    echo >>work.c
    gate 2 --against HEAD
    assert_equal "$(verdict '.benchmarks | map([.name, .status])')" '[["linked","error"],["driven","unchanged"]]'
    assert_contains "$output" "used $lib/libwork.so in place of the project's libwork.so"
}

@test "a benchmark that lacks an ignored Python extension is an error" {
    mkdir package
    touch package/__init__.py package/_fast.abi3.so
    echo '*.so' >.gitignore
    suite 'benchmarks: [{name: a, command: ls package}]'
    commit
    gate 2 --against HEAD
    assert_contains "$output" "package/_fast.abi3.so, which git ignores"
}

@test "object files outside the tree are made anew when the makefile has changed" {
    local objects=$BATS_TEST_TMPDIR/objects
    mkdir "$objects"
    makefile() {
        printf 'app: %s/app.o\n\tgcc -static -o $@ $^\n%s/app.o:  app.c\n\tgcc -DROUNDS=%s -c -o $@ $^\n' \
            "$objects" "$objects" "$1" >Makefile
    }
    suite 'build: make' 'benchmarks: [{name: app, command: ./app}]'
    makefile 10000
    commit
    makefile 20000
    make
    gate 1 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].delta')" 20000
}

@test "a base that uses the packages that a changed list installed is an error" {
    local site=$BATS_TEST_TMPDIR/site-packages
    mkdir "$site"
    echo old >"$site/dependency"
    echo old >requirements.txt
    # As an installer that is content with any later version.
    suite "build: grep -qx old requirements.txt || cp -n requirements.txt $site/newer" \
        "benchmarks: [{name: a, command: sh -c 'cat $site/*'}]"
    commit
    echo new >requirements.txt
    gate 2 --against HEAD
    assert_contains "$output" "used $site/newer as the working tree's build installed it"
    gate 0 --against HEAD
    assert_contains "$output" "requirements.txt changed, but the sides used packages that were already in $site"
}

@test "an install that copies only what has changed is no old copy" {
    local site=$BATS_TEST_TMPDIR/site-packages
    mkdir package "$site"
    echo same >package/__init__.py
    echo 1 >package/part.py
    suite "build: cp -ru package $site" "benchmarks: [{name: a, command: cat $site/package/__init__.py}]"
    commit
    cp -ru package "$site"
    echo 2 >package/part.py
    gate 0 --against HEAD
}

@test "a build that updates submodules keeps a change that is not staged" {
    git init -q ../part
    (cd ../part && rounds 10000 && commit)
    git submodule -q add ../part part
    suite 'build: git submodule update --init && gcc -static -include part/rounds.h -o app app.c' \
        'benchmarks: [{name: app, command: ./app}]'
    commit
    (cd part && rounds 20000 && commit)
    gate 1 --against HEAD
    assert_equal "$(verdict '.benchmarks[0].delta')" 20000
}

@test "stored results of different sources with the same counts are pointed out" {
    irgrind bench --build -o ../base
    rounds 20000
    irgrind bench -o ../stale
    gate 0 ../base ../stale
    assert_contains "$output" 'The sources differ, but no count does'
    gate 0 ../stale ../stale
    assert_lacks "$output" 'The sources differ'
    assert_contains "$output" 'Both sides are of the same commit and tracked files'
}

@test "an archive outside the tree is searched by its members' names" {
    local archive=$BATS_TEST_TMPDIR/all.a flags
    suite "build: touch $archive; gcc -static -include rounds.h -o app app.c" 'benchmarks: [{name: app, command: ./app}]'
    echo 'int a;' >a.c
    commit
    gcc -c a.c -o ../data.o
    cp ../data.o ../a.c.o
    rm a.c
    for flags in rc rcT; do
        rm -f "$archive"
        ar "$flags" "$archive" ../data.o
        gate 0 --against HEAD
        rm "$archive"
        ar "$flags" "$archive" ../data.o ../a.c.o
        gate 2 --against HEAD
        assert_contains "$output" "left in $archive the object of a.c"
    done
}

@test "what one side left in a folder outside the tree is never the other's code" {
    local out=$BATS_TEST_TMPDIR/out
    refuses() {
        gate 2 --against HEAD --no-cache
        assert_contains "$output" "$1"
        rm -r "$out"
        git add -A && git reset -q --hard
    }
    built_by() {
        suite "build: mkdir -p $out; $1" "benchmarks: [{name: app, command: ${2-./app}}]"
        commit
    }
    echo 'int unused;' >part.c
    built_by "gcc -static -include rounds.h -o $out/app app.c && cp $out/app ."
    rounds 9000
    gate 0 --against HEAD
    assert_contains "$output" "The build writes into $out,"
    rm -r "$out"

    built_by "test -f $out/app || gcc -static -include rounds.h -o $out/app app.c; cp $out/app ."
    rounds 20000
    refuses "ran a copy of $out/app"

    built_by "gcc -include rounds.h -c *.c && ar rc $out/all.a *.o && gcc -static -o app $out/all.a"
    git mv part.c piece.c
    refuses "left in $out/all.a the object of piece.c"

    echo '#include <rounds.h>' >first.h
    built_by "! test -f rounds.in || cp rounds.in $out/rounds.h; gcc -static -I$out -I. -include first.h -o app app.c"
    git mv rounds.h rounds.in
    echo '#define ROUNDS 20000' >rounds.in
    refuses "used $out/rounds.h in place of the project's rounds.h"

    touch old.py
    built_by "cp *.py $out" "sh -c 'stat -c %s $out/*.py'"
    git mv old.py new.py
    refuses "ran $out/new.py as an earlier run left it"
}

@test "a file that the candidate's warm-up left outside is not the base's" {
    local file=$BATS_TEST_TMPDIR/plan
    suite "benchmarks: [{name: a, warmup: true, command: sh -c 'cat $file || cp rounds.h $file'}]"
    commit
    rounds 20000
    gate 2 --against HEAD
    assert_contains "$output" "read $file as the working tree's benchmarks left it"
}

@test "a tracked product is made anew for the candidate of a fresh clone too" {
    printf 'app: app.c made.h\n\tgcc -static -include made.h -o app app.c\nmade.h: rounds.h\n\tcp $^ $@\n' >Makefile
    cp rounds.h made.h
    suite 'build: make' 'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 20000
    commit
    touch -d yesterday ./*
    gate 1 --against HEAD~
    assert_equal "$(verdict '.benchmarks[0].delta')" 20000
}

@test "an untracked program that the build no longer makes is an error" {
    echo other >.gitignore
    commit
    gcc -static -include rounds.h -o app app.c
    sed -i 's/-o app/-o other/' irgrind.yml
    gate 2 --against HEAD
    assert_contains "$output" 'ran app, which is not tracked, as an earlier build left it'
}

@test "a file that the warm-up left for the counted run is pointed out" {
    suite "benchmarks: [{name: a, warmup: true, command: sh -c 'test -f done || cp rounds.h done'}]"
    commit
    gate 0 --against HEAD
    assert_contains "$output" 'a used done as its warm-up left it'
}

@test "work that only the first seed does is judged, and a reused file outside is pointed out" {
    suite "build: gcc -static -include rounds.h -o app app.c; cp -n rounds.h $BATS_TEST_TMPDIR/kept; cat $BATS_TEST_TMPDIR/kept" \
        "benchmarks: [{name: a, command: sh -c 'test -f done || ./app; echo >done'}]"
    commit
    rounds 200000
    gate 1 --against HEAD --seeds=3
    assert_contains "$output" 'The first seed does work that the later ones skip'
    assert_contains "$output" "A side used $BATS_TEST_TMPDIR/kept as an earlier build left it"
}

@test "collect takes in the clones of its function" {
    echo 'SPINNER(extra); void clone(void) __asm__("body.constprop.0"); void clone(void) { extra(10000); }' >>app.c
    suite 'build: gcc -static -include rounds.h -o app app.c' 'benchmarks: [{name: app, command: ./app, collect: body}]'
    commit
    echo '__attribute__((constructor)) static void more(void) { clone(); }' >>app.c
    gate 1 --against HEAD
    (($(verdict '.benchmarks[0].delta') > 20000))
}

@test "a program that is linked with an old object of a changed source is an error" {
    local old=$BATS_TEST_TMPDIR/old.o
    gcc -g -include rounds.h -c -o "$old" "$PWD/app.c"
    suite "build: gcc -static -o app $old" 'benchmarks: [{name: app, command: ./app}]'
    commit
    sed -i 's/500000/900000/' app.c
    gate 2 --against HEAD
    assert_contains "$output" 'which was built from app.c before'
}

@test "a leftover that git does not ignore cannot hide a change, even from a cached base" {
    # shellcheck disable=SC2016
    printf '%s\n' 'app: app.c made.h; gcc -static -include made.h -o app app.c' \
        'made.h:; echo "#define ROUNDS $$(cat z.in)" >$@' >Makefile
    echo 10000 >z.in
    sed -i 's/^build: .*/build: make -s/' irgrind.yml
    commit
    echo 20000 >z.in
    gate 1 --against HEAD
    git stash -q && make -s && git stash pop -q
    run -2 irgrind gate --against HEAD
    assert_contains "$output" 'the cached base was not used: it makes made.h'
    assert_contains "$output" 'used made.h as an earlier build left it'
    rm made.h
    gate 1 --against HEAD
    assert_delta 20000
}

@test "nor can a header of a made one's name, and any other untracked input is named" {
    sed -i '1i #include "made.h"' app.c
    suite 'build: mkdir out; cp rounds.h out/made.h; gcc -static -Iout -o app app.c' \
        'benchmarks: [{name: app, command: ./app}]'
    commit
    cp rounds.h made.h
    rounds 20000
    run -2 irgrind gate --against HEAD
    assert_contains "$output" 'used made.h as an earlier build left it'

    mv made.h other.h
    sed -i s/made.h/other.h/ app.c
    gate 0 --against HEAD
    assert_contains "$output" 'read other.h, which git does not track'
}

@test "work that \`collect\` hands to an earlier thread cannot grow unseen" {
    cp "$PROGRAMS/hands_over.c" app.c
    suite 'build: gcc -O1 -pthread -include rounds.h -o app app.c' \
        'benchmarks: [{name: app, command: ./app, collect: hand_over}]'
    commit
    echo '/* only a comment */' >>app.c
    gate 0 --against HEAD
    rounds 20000
    run -2 irgrind gate --against HEAD
    assert_contains "$output" 'other threads ran 20,000 more instructions'
    gate 0 --against HEAD --accept app
    sed -i 's/collect: hand_over/collect: requests, options: --toggle-collect=hand_over/' irgrind.yml
    run -2 irgrind gate --against HEAD
    assert_contains "$output" 'other threads ran 20,000 more instructions'
    sed -i 's/collect: requests, options: --toggle-collect/options: --collect-during/' irgrind.yml
    gate 1 --against HEAD
    assert_delta 20000
}

@test "what a benchmark or its setup left outside is an error however often the gate is run" {
    local memo=$BATS_TEST_TMPDIR/memo definition
    for definition in "command: sh -c 'cat $memo || ./app >$memo'" \
        "command: cat $memo, setup: test -f $memo || cp rounds.h $memo"; do
        rm -f "$memo"
        rounds 10000
        suite 'build: gcc -static -include rounds.h -o app app.c' "benchmarks: [{name: a, $definition}]"
        commit
        rounds 20000
        for _ in first again; do
            gate 2 --against HEAD
            assert_contains "$output" "read $memo as "
        done
    done
    echo "share: [$memo]" >>irgrind.yml
    gate 0 --against HEAD
}

@test "products outside the tree are pointed out with a cached base too" {
    local out=$BATS_TEST_TMPDIR/out build
    mkdir "$out"
    for build in "gcc -c -include rounds.h -o $out/app.o app.c; gcc -static -o app $out/app.o" \
        "cp -n rounds.h $out/kept; gcc -static -include $out/kept -o app app.c"; do
        suite "build: $build" 'benchmarks: [{name: app, command: ./app}]'
        commit
        echo >>app.c
        for _ in first again; do
            gate 0 --against HEAD
            [[ $output == *"The build writes into $out,"* || $output == *"used $out/kept as an earlier build"* ]]
        done
    done
}

@test "shared files that the build reads are pointed out" {
    echo made.h >>.gitignore
    echo 'cp rounds.h made.h' >configure
    suite 'build: gcc -static -include made.h -o app app.c' 'share: [made.h]' 'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 20000
    sh configure
    echo >>app.c
    gate 0 --against HEAD
    assert_contains "$output" "Both sides used your checkout's shared made.h."
}

@test "a name that is both a tag and a branch is refused" {
    git tag main
    gate 2 --against main
    assert_contains "$output" 'write refs/tags/main or refs/heads/main'
    gate 0 --against refs/heads/main
}

@test "a changed source that nothing uses is named, whatever else changed" {
    echo 'int fast;' >extension.c
    commit
    echo 'int slow;' >extension.c
    echo >>app.c
    echo 'Read me.' >README
    gate 0 --against HEAD
    assert_contains "$output" 'Neither the build nor a benchmark uses extension.c, so'
}

@test "a change that the build takes from git is not said to be unused" {
    suite 'build: git show HEAD:rounds.h >made.h; gcc -static -include made.h -o app app.c' \
        'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 20000
    commit
    gate 1 --against HEAD~
    assert_lacks "$output" 'Neither the build'
}

@test "a branch that is behind its upstream is pointed out" {
    git switch -q -c upstream
    rounds 5000
    commit
    git branch -q --set-upstream-to=upstream main
    git switch -q -c change
    rounds 8000
    gate 0 --against main...
    assert_contains "$output" "lacks 1 of the commits that HEAD has from main@{upstream}"
    gate 1 --against upstream
    assert_lacks "$output" "that HEAD has"
}

@test "a committed program that the build passes over is an error once its source changes" {
    gcc -g -static -include rounds.h -o tool "$(pwd -P)/app.c"
    suite 'build: gcc -c -include rounds.h -o app app.c' 'benchmarks: [{name: tool, command: ./tool}]'
    commit
    sed -i 's/(ROUNDS)/(3 * ROUNDS)/' app.c
    gate 2 --against HEAD
    assert_contains "$output" 'ran tool, which was built from app.c before'
}

@test "a benchmark that only finds an earlier side's output outside the tree is an error" {
    local done=$BATS_TEST_TMPDIR/done
    echo "test -e $done || { ./app >$done; }" >once
    suite 'build: gcc -static -include rounds.h -o app app.c' 'benchmarks: [{name: app, command: sh once}]'
    commit
    rounds 20000
    for _ in first again; do
        gate 2 --against HEAD
        assert_contains "$output" "read $done as "
    done
}

@test "compiled code of the benchmarks that changed with other code is pointed out" {
    git mv app.c bench.c
    suite 'build: gcc -static -include rounds.h -o app bench.c' 'benchmarks: [{name: app, command: ./app}]'
    commit
    sed -i s/500000/490000/ bench.c
    gate 0 --against HEAD
    assert_lacks "$output" 'Each side ran its own'
    rounds 20000
    gate 0 --against HEAD
    assert_contains "$output" 'Each side ran its own bench.c.'
}

@test "ignored inputs that a benchmark finds by a wildcard or a test are an error" {
    add_reader
    input corpus/a.in 20000
    input whole/a.in 20000
    input b.in 20000
    touch corpus/README corpus/.hidden.in
    echo '*.in' >>.gitignore
    for_each() {
        suite "build: $READER" "$3" "benchmarks: [{name: app, command: [sh, -c, 'for f in $2; do [ ! -f \$f ] || ./app \$f; done']}]"
        commit
        gate "$1" --against HEAD
    }
    for_each 2 'corpus/*.in'
    assert_contains "$output" 'listed the folder of corpus/a.in, which git ignores'
    for_each 2 'whole/*'
    assert_contains "$output" 'looked for whole, which git ignores'
    for_each 2 b.in
    assert_contains "$output" 'looked for b.in, which git ignores'
    for_each 0 '*.in'
    assert_contains "$output" 'git ignores b.in, which the candidate'
    for_each 0 'corpus/*.in' 'share: [corpus]'
    assert_lacks "$output" 'git ignores'
}

@test "an ignored file that the build would have read is pointed out, but not its old state" {
    mkdir build
    printf '%s\n' config.mk build >>.gitignore
    touch config.mk build/old.mk
    printf '%s\n' '-include config.mk' 'app: ; mkdir -p build; cat build/old.mk; gcc -static -include rounds.h -o app app.c' >Makefile
    suite 'build: make' 'benchmarks: [{name: app, command: ./app}]'
    commit
    gate 0 --against HEAD
    assert_contains "$output" 'git ignores config.mk, which the candidate'
}

@test "a generated or linked input that shrinks as the code slows is an error" {
    add_reader
    input real 20000
    ln -s real link
    echo made >>.gitignore
    suite "build: $READER; cp real made" 'benchmarks: [{name: a, command: ./app made}, {name: b, command: ./app link}]'
    commit
    input real 9000
    sed -i 's/checksum(rounds)/checksum(2 * rounds)/' app.c
    gate 2 --against HEAD
    assert_equal "$(verdict '[.benchmarks[].status]')" '["error","error"]'
    assert_contains "$output" 'The sides did not measure the same thing'
}

@test "a built copy of a Node package of the project's, or an installed jar, is an error" {
    mkdir -p packages/own/src node_modules/@team/own/dist ../installed
    printf '%s\n' node_modules dist '*.jar' >.gitignore
    echo '{"name": "@team/own"}' >packages/own/package.json
    echo ': 1' >packages/own/src/index.js
    echo ': 0' | tee node_modules/@team/own/dist/index.js ../installed/{own-1.0,other}.jar
    runs() {
        suite 'share: [node_modules]' 'build: cd packages/own; cp -r src dist; cp src/index.js own.jar' "benchmarks: [{name: a, command: sh $2}]"
        gate "$1" --against HEAD
    }
    suite 'benchmarks: [{name: a, command: sh packages/own/src/index.js}]'
    commit
    echo ': 2' >packages/own/src/index.js
    runs 2 node_modules/@team/own/dist/index.js
    assert_contains "$output" "in place of the project's packages/own/src/index.js"
    runs 2 "$BATS_TEST_TMPDIR/installed/own-1.0.jar"
    assert_contains "$output" "in place of the project's packages/own/own.jar"
    runs 0 "$BATS_TEST_TMPDIR/installed/other.jar"
}

@test "a variable that is passed on is pointed out between stored results whose counts differ" {
    suite 'build: gcc -static -include rounds.h -o app app.c' 'benchmarks: [{name: app, command: ./app, env: [SIZE]}]'
    SIZE=1 irgrind bench --build -o ../base
    gate 0 ../base ../base
    assert_lacks "$output" 'passed on'
    rounds 5000
    SIZE=1 irgrind bench --build -o ../candidate
    gate 0 ../base ../candidate
    assert_contains "$output" 'Check that both runs had the same SIZE.'
}

@test "a changed source that only the build reads is pointed out if no count differs" {
    cp rounds.h amalgamation.h
    suite 'build: gcc -static -include amalgamation.h -o app app.c && gcc -c -include rounds.h app.c' \
        'benchmarks: [{name: app, command: ./app}]'
    commit
    rounds 20000
    gate 0 --against HEAD
    assert_contains "$output" 'No count differs, though rounds.h changed'
    cp rounds.h amalgamation.h
    gate 1 --against HEAD
    assert_lacks "$output" 'No count differs'
}

@test "stored results that may have been swapped are pointed out" {
    irgrind bench --build -o ../old
    rounds 20000
    irgrind bench --build -o ../edited
    commit
    irgrind bench -o ../new
    local later
    for later in ../edited ../new; do
        gate 0 "$later" ../old
        assert_contains "$output" 'The base is of later sources than the candidate'
        gate 1 ../old "$later"
        assert_lacks "$output" 'later sources'
    done
}

@test "a folder of inputs that was renamed away from the benchmark is pointed out" {
    mkdir data
    echo 1 >data/a.in
    # shellcheck disable=SC2016
    echo 'for input in data/*; do ! test -e "$input" || ./app; done' >run.sh
    sed -i 's/command: .\/app/command: sh run.sh/' irgrind.yml
    commit
    git mv data fixtures
    gate 0 --against HEAD
    assert_contains "$output" "Each side's benchmarks read their own data/a.in"
}

@test "a grammar or a template that nothing uses is named" {
    touch lexer.rl rounds.h.in notes.md
    commit
    echo changed | tee lexer.rl rounds.h.in notes.md
    rounds 10001
    gate 0 --against HEAD
    assert_contains "$output" 'Neither the build nor a benchmark uses lexer.rl, rounds.h.in, so'
}

@test "what a smoke test leaves for the benchmark is pointed out, but not other generated input" {
    add_reader
    suite 'build: gcc -static -o app app.c && echo 5 >data' 'benchmarks: [{name: app, command: ./app data}]'
    commit
    gate 0 --against HEAD
    assert_lacks "$output" 'The build ran'
    sed -i 's/>data/& \&\& .\/app data/' irgrind.yml
    commit
    gate 0 --against HEAD
    assert_contains "$output" "The build ran a benchmark's program, and left data for it"
}

@test "a program that a setup once made outside the tree stays an error" {
    local app=$BATS_TEST_TMPDIR/app
    suite "benchmarks: [{name: app, command: $app, setup: 'test -x $app || gcc -include rounds.h -o $app app.c'}]"
    commit
    rounds 20000
    gate 2 --against HEAD
    gate 2 --against HEAD
    assert_contains "$output" "a benchmark read $app as an earlier run left it"
}

@test "a stored candidate that the checkout has left behind is pointed out" {
    irgrind bench --build -o ../results
    gate 0 ../results ../results
    assert_lacks "$output" 'later commits'
    commit
    gate 0 ../results ../results
    assert_contains "$output" "The candidate is of $(git rev-parse --short=12 HEAD~). This checkout's later commits"
}

@test "a verdict on new benchmarks alone says that nothing was compared" {
    echo '  - {name: other, command: ./app}' >>irgrind.yml
    gate 0 --against HEAD --filter=other
    assert_contains "$output" 'Nothing was compared'
    gate 0 --against HEAD
    assert_lacks "$output" 'Nothing was compared'
}
