#!/bin/sh
# Commands one after the other, which tell the time and shuffle.
date +%N
shuf -i 1-1000
sleep 0.01
