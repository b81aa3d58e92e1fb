#!/bin/sh
# Usage: embed.sh FILE...
# Prints C that defines each file as a terminated array: page.css becomes asset_page_css.
set -eu

echo '#include "render/assets.h"'
for file; do
    bytes=$(od -A n -v -t u1 "$file")
    echo "const unsigned char asset_$(basename "$file" | tr . _)[] = {"
    echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done
