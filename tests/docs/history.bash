# A repository whose benchmark grows at its second commit after the tag v1.
# shellcheck shell=bash
needs git
git init -q -b main
echo 'benchmarks: [{name: list, command: sh list.sh}]' >irgrind.yml
for step in '1000:Add a list' '1000:Explain the list' '9000:Make the list longer' '9000:Tidy up'; do
    echo "exec seq ${step%%:*}" >list.sh
    git add .
    git commit -q --allow-empty -m "${step#*:}"
done
git tag v1 HEAD~3
