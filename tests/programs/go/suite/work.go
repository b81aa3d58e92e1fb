package suite

const Rounds = 100000

var sink int

//go:noinline
func Checksum(n int) {
	for i := 0; i < n; i++ {
		sink += i
	}
}
