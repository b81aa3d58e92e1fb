# Usage: zsh type.zsh FOLDER LINE
# Types LINE and a Tab at an interactive zsh that has the completions in FOLDER. Prints the result.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -d ./zcompdump"
zpty -w shell 'finish() { print -r -- $BUFFER >typed; exit }; zle -N finish; bindkey "^B" finish'
zpty -w shell 'echo rea""dy'
zpty -r shell screen '*ready*'
zpty -w -n shell $2$'\t\C-B'
zpty -r shell >/dev/null
cat typed
