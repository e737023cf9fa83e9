/*
 * Any number of timers in an epoll loop, behind one timerfd. A heartbeat writes three times to a pipe,
 * each read pushes an idle timeout back, and the timeout ends the loop once the pipe falls silent.
 * A pacer has the loop wake a little early and spin the rest, so that timers fire on time.
 */
#include <nanowheel.h>

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { HEARTBEAT, IDLE }; /* tokens */
enum { BEATS = 3, BATCH = 16, BEAT_NS = 10000000, IDLE_NS = 50000000, NS_PER_S = 1000000000 };

/* Nanowheel returns a negative errno. */
static int64_t check(int64_t result) {
    if (result < 0) {
        fprintf(stderr, "epoll: %s\n", strerror((int)-result));
        exit(EXIT_FAILURE);
    }
    return result;
}

static int check_os(long result) {
    return (int)check(result < 0 ? -errno : result);
}

static void watch(int epoll, int fd) {
    struct epoll_event event;
    event.events = EPOLLIN;
    event.data.fd = fd;
    check_os(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
}

/* Setting a timerfd also clears its readiness. */
static void set_alarm(int timer_fd, int64_t at_ns) {
    struct itimerspec setting = {{0, 0}, {at_ns / NS_PER_S, at_ns % NS_PER_S}};
    check_os(timerfd_settime(timer_fd, TFD_TIMER_ABSTIME, &setting, NULL));
}

/* Beats, or ends the loop by returning true. */
static bool fire_timers(nw_queue *queue, int pipe_input) {
    static int sent;
    nw_event due[BATCH];
    int64_t now_ns = nw_nanotime();
    int count = (int)check(nw_queue_try_poll(queue, now_ns, due, BATCH));
    for (int i = 0; i < count; i++) {
        if (due[i].token == IDLE) {
            return true;
        }
        check_os(write(pipe_input, "!", 1));
        printf("heartbeat %d, %lld ns late\n", ++sent, (long long)(now_ns - due[i].deadline_ns));
        /* Counting from the deadline and not from now keeps the beat from drifting. */
        check(sent < BEATS ? nw_queue_reschedule(queue, due[i].id, due[i].deadline_ns + BEAT_NS)
                           : nw_queue_cancel(queue, due[i].id));
    }
    return false;
}

int main(void) {
    int pipe_ends[2];
    check_os(pipe(pipe_ends));
    int timer_fd = check_os(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
    int epoll = check_os(epoll_create1(EPOLL_CLOEXEC));
    watch(epoll, pipe_ends[0]);
    watch(epoll, timer_fd);

    nw_queue *queue = NULL;
    int64_t start_ns = nw_nanotime();
    check(nw_queue_create(start_ns, &queue));
    check(nw_queue_schedule(queue, start_ns + BEAT_NS, HEARTBEAT, NW_KEEP));
    int64_t idle = check(nw_queue_schedule(queue, NW_NEVER, IDLE, 0));

    nw_loop_pacer *pacer = NULL;
    check(nw_loop_pacer_create(0, &pacer));

    for (;;) {
        int64_t wake_ns = check(nw_loop_pacer_before_sleep(pacer, nw_queue_next_deadline(queue)));
        /* Due timers go before any system call, and the sockets are then only glanced at. */
        if (wake_ns > 0) {
            set_alarm(timer_fd, wake_ns);
        } else if (fire_timers(queue, pipe_ends[1])) {
            break;
        }
        struct epoll_event ready[2];
        int count = epoll_wait(epoll, ready, 2, wake_ns > 0 ? -1 : 0);
        if (count < 0 && errno != EINTR) {
            check_os(count);
        }
        check(nw_loop_pacer_after_sleep(pacer));
        for (int i = 0; i < count; i++) {
            if (ready[i].data.fd == pipe_ends[0]) {
                char byte;
                check_os(read(pipe_ends[0], &byte, 1));
                check(nw_queue_reschedule(queue, idle, nw_nanotime() + IDLE_NS));
            }
        }
    }
    printf("idle after %lld ms\n", (long long)(nw_nanotime() - start_ns) / 1000000);
    nw_loop_pacer_destroy(pacer);
    nw_queue_destroy(queue);
    return EXIT_SUCCESS;
}
