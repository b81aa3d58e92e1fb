# A repository whose working tree is a little slower than its main branch.
# shellcheck shell=bash
cp "$ROOT/docs/examples/words.c" .
cat "$ROOT/COPYING" "$ROOT/COPYING.GPL-3" >text
git init -q -b main
git config user.name test
git config user.email test@example.org
printf 'build: gcc -Og -g words.c -o words\nbenchmarks: [{name: licences, command: ./words, stdin: text}]\n' >irgrind.yml
git add words.c text irgrind.yml
git commit -qm 'Count words'
sed -i 's/BUCKETS = 4096/BUCKETS = 2048/' words.c
