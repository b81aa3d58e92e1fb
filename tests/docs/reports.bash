# shellcheck shell=bash
export CPATH=$ROOT/include
