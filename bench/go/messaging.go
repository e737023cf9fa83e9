package main

import (
	"sync/atomic"
	"time"
)

func messaging() {
	var received atomic.Int64
	if arguments["workload"] == "ping-pong" {
		pingPong(&received)
	} else {
		fanIn(&received)
	}
	time.Sleep(duration("warmup"))
	before, earlier := usageNow(), received.Load()
	time.Sleep(duration("duration"))
	count := float64(received.Load() - earlier)
	before.untilNow().reportEach(count)
}

func pingPong(received *atomic.Int64) {
	there, back := make(chan string), make(chan string)
	go func() {
		for {
			back <- <-there
		}
	}()
	go func() {
		for {
			there <- "value"
			<-back
			received.Add(1)
		}
	}()
}

func fanIn(received *atomic.Int64) {
	values, cancel := make(chan string, number("capacity")), make(chan string)
	for range number("senders") {
		go func() {
			for {
				select {
				case values <- "value":
				case <-cancel:
				}
			}
		}()
	}
	go func() {
		for range values {
			received.Add(1)
		}
	}()
}
