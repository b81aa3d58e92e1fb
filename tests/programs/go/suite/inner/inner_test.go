package inner

import (
	"os"
	"testing"
)

func BenchmarkEmpty(b *testing.B) {
	if _, err := os.Stat("inner_test.go"); err != nil {
		b.Fatal("not run in the package's folder")
	}
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
	}
}
