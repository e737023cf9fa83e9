// Go's time package as a contender. Launcher.java describes the protocol; each program mirrors the
// Java class of its name.
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var arguments = map[string]string{}

func main() {
	for _, argument := range os.Args[2:] {
		name, value, _ := strings.Cut(argument, "=")
		arguments[name] = value
	}
	// The JVMs get a heap several times their live data, so Go does too.
	debug.SetGCPercent(400)
	map[string]func(){"Lateness": lateness, "Churn": churn, "Messaging": messaging}[os.Args[1]]()
}

// number returns an argument, or zero if it is not given.
func number(name string) int {
	value, _ := strconv.Atoi(arguments[name])
	return value
}

func duration(name string) time.Duration { return time.Duration(number(name)) }

func report(metric string, value float64) { fmt.Printf("metric %s %f\n", metric, value) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func nothing() {}

// dice is the generator of Dice.java.
type dice uint64

func (d *dice) below(bound int) int {
	*d = *d*6364136223846793005 + 1442695040888963407
	return int(uint64(*d>>32) * uint64(bound) >> 32)
}

func (d *dice) stretch(timeout time.Duration) time.Duration {
	return timeout + (timeout>>20)*time.Duration(d.below(1<<20))
}

// usage is what the process has used, in nanoseconds and bytes.
type usage struct{ wall, cpu, garbage, collections, pause float64 }

var origin = time.Now()

func usageNow() usage {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var self syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &self))
	return usage{float64(time.Since(origin)), float64(self.Utime.Nano() + self.Stime.Nano()),
		float64(memory.TotalAlloc), float64(memory.NumGC), float64(memory.PauseTotalNs)}
}

func (from usage) untilNow() usage {
	to := usageNow()
	return usage{to.wall - from.wall, to.cpu - from.cpu, to.garbage - from.garbage,
		to.collections - from.collections, to.pause - from.pause}
}

// reportEach reports the cost of one of so many operations.
func (used usage) reportEach(count float64) {
	report("wall_ns", used.wall/count)
	report("cpu_ns", used.cpu/count)
	report("garbage_bytes", used.garbage/count)
}
