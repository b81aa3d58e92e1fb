// Each mode does work of a known size under a function of that name, and more of it outside.
package main

import (
	"os"
	"runtime"
	"sync"
)

var sink int

//go:noinline
func leaf(n int) {
	for i := 0; i < n; i++ {
		sink += i
	}
}

//go:noinline
func plain() { leaf(100000) }

// Grows its stack many times, which moves it.
//
//go:noinline
func deep(depth int) int {
	var pad [64]int
	pad[depth&63] = depth
	if depth == 0 {
		leaf(100000)
		return 0
	}
	return deeper(depth-1) + pad[(depth+1)&63]
}

//go:noinline
func deeper(depth int) int { return deep(depth) }

//go:noinline
func grows() {
	deep(2000)
	runtime.GC() // shrinks the stack again
	leaf(100000)
}

//go:noinline
func yields() {
	for i := 0; i < 3; i++ {
		runtime.Gosched()
		leaf(100000)
	}
}

//go:noinline
func worker(group *sync.WaitGroup) {
	leaf(100000)
	group.Done()
}

//go:noinline
func fans() {
	var group sync.WaitGroup
	group.Add(4)
	for i := 0; i < 4; i++ {
		go worker(&group)
	}
	group.Wait()
}

//go:noinline
func faults(nothing *int) {
	defer func() { _ = recover() }()
	sink = *nothing
}

//go:noinline
func recovers() {
	faults(nil)
	leaf(100000)
}

// Only a signal can stop this loop for the collector.
//
//go:noinline
func preempted() {
	go runtime.GC()
	for i := 0; i < 3; i++ {
		leaf(10000000)
	}
}

var jobs, results = make(chan int), make(chan int)

func serve() {
	for n := range jobs {
		leaf(n)
		results <- n
	}
}

//go:noinline
func delegates() {
	jobs <- 100000
	<-results
}

func pools() {
	go serve()
	delegates()
}

//go:noinline
func outside(stop *sync.WaitGroup) {
	for i := 0; i < 20; i++ {
		leaf(7777)
		runtime.Gosched()
	}
	stop.Done()
}

func main() {
	modes := map[string]func(){
		"plain": plain, "grows": grows, "yields": yields, "fans": fans, "recovers": recovers,
		"preempted": preempted, "pools": pools,
	}
	var others sync.WaitGroup
	others.Add(1)
	go outside(&others)
	for _, mode := range os.Args[1:] {
		modes[mode]()
	}
	leaf(7777)
	others.Wait()
}
