package main

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// share is one goroutine's share of the timers, padded to keep it from the others' cache lines.
type share struct {
	timers  []*time.Timer
	timeout time.Duration
	random  dice
	oldest  int
	_       [128]byte
}

func (s *share) replace(index int, delay time.Duration) {
	s.timers[index].Stop()
	s.timers[index] = time.AfterFunc(delay, nothing)
}

func (s *share) fifo() {
	s.replace(s.oldest, s.timeout)
	if s.oldest++; s.oldest == len(s.timers) {
		s.oldest = 0
	}
}

func (s *share) replaceAny() { s.replace(s.random.below(len(s.timers)), s.random.stretch(s.timeout)) }

func (s *share) reset() { s.timers[s.random.below(len(s.timers))].Reset(s.timeout) }

func churn() {
	threads, workload := number("threads"), arguments["workload"]
	var filled sync.WaitGroup
	operations := make([]func(), threads)
	for thread := range operations {
		s := &share{timers: make([]*time.Timer, number("pending")/threads), timeout: duration("timeout"), random: 1}
		operations[thread] = map[string]func(){"fifo": s.fifo, "random": s.replaceAny, "reset": s.reset}[workload]
		filled.Add(1)
		go func() {
			defer filled.Done()
			for i := range s.timers {
				delay := s.timeout
				if workload == "random" {
					delay = s.random.stretch(delay)
				}
				s.timers[i] = time.AfterFunc(delay, nothing)
			}
		}()
	}
	filled.Wait()
	measure(operations...)
	if pending := number("pending"); pending >= 100_000 {
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		report("held_bytes", float64(memory.HeapAlloc)/float64(pending))
	}
}

// measure repeats each operation on a goroutine of its own, and reports the cost of one.
func measure(operations ...func()) {
	repeat(operations, duration("warmup"))
	before := usageNow()
	count := repeat(operations, duration("duration"))
	before.untilNow().reportEach(count)
}

func repeat(operations []func(), length time.Duration) float64 {
	const round = 1024
	var total atomic.Int64
	var running sync.WaitGroup
	start := time.Now()
	for _, operation := range operations {
		running.Add(1)
		go func() {
			defer running.Done()
			for more := true; more; more = time.Since(start) < length {
				for range round {
					operation()
				}
				total.Add(round)
			}
		}()
	}
	running.Wait()
	return float64(total.Load())
}
