package suite

import (
	"fmt"
	"testing"
)

func TestIsNotRun(t *testing.T) { t.Fatal("ran") }

func BenchmarkChecksum(b *testing.B) {
	for i := 0; i < b.N; i++ {
		Checksum(Rounds)
	}
}

// Each of these times the same work.
func BenchmarkSame(b *testing.B) {
	Checksum(500000)
	b.Run("plain (a+b)", func(b *testing.B) {
		for i := 0; i < b.N; i++ {
			Checksum(50000)
		}
	})
	b.Run("plain (a+b)/paused", func(b *testing.B) {
		fmt.Print("setting up")
		Checksum(500000)
		b.ResetTimer()
		for i := 0; i < b.N; i++ {
			b.StopTimer()
			Checksum(5000)
			b.StartTimer()
			Checksum(50000)
		}
	})
	b.Run("worker", func(b *testing.B) {
		b.StopTimer()
		jobs, done := make(chan int), make(chan bool)
		go func() {
			for n := range jobs {
				Checksum(n)
				done <- true
			}
		}()
		b.StartTimer()
		for i := 0; i < b.N; i++ {
			jobs <- 50000
			<-done
		}
	})
}

func BenchmarkSkipped(b *testing.B) { b.Skip() }
