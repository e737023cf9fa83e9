#include "check.h"
#include "fixtures.h"
#include "note.h"
#include "thread.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

long real_syscall(long number, ...) ORIGINAL(syscall);
long watched_syscall(long number, long a, const char *b, long c, long d, long e, long f) REPLACES(syscall);

static long slack_in_futex_ns;
static int prctl_calls;

/* The cgroup's files as a test wants them. Null is a missing file. */
static const char *cpu_max;
static const char *cfs_quota;
static const char **only_files; /* if not null: paths and their texts in turn, and then a null */

static const char *text_of(const char *path) {
    if (!only_files) {
        return strstr(path, "cpu.max") ? cpu_max : strstr(path, "quota") ? cfs_quota : "100000\n";
    }
    const char **file = only_files;
    while (*file && strcmp(*file, path) != 0) {
        file += 2;
    }
    return *file ? file[1] : NULL;
}

static long open_cgroup_file(const char *path) {
    const char *text = text_of(path);
    if (!text) {
        return -1;
    }
    int ends[2];
    CHECK_EQ(pipe(ends), 0);
    CHECK_EQ(write(ends[1], text, strlen(text)), strlen(text));
    close(ends[1]);
    return ends[0];
}

long watched_syscall(long number, long a, const char *b, long c, long d, long e, long f) {
    prctl_calls += number == SYS_prctl;
    if (number == SYS_futex) {
        slack_in_futex_ns = prctl(PR_GET_TIMERSLACK);
    }
    return number == SYS_openat ? open_cgroup_file(b) : real_syscall(number, a, b, c, d, e, f);
}

TEST(the_clock_is_the_monotonic_one) {
    struct timespec between;
    int64_t before_ns = nw_nanotime();
    clock_gettime(CLOCK_MONOTONIC, &between);
    CHECK_LE(before_ns, between.tv_sec * SECONDS + between.tv_nsec);
    CHECK_LE(between.tv_sec * SECONDS + between.tv_nsec, nw_nanotime());
}

TEST(a_timed_sleep_has_the_least_timer_slack) {
    static _Atomic uint32_t word;
    CHECK_EQ(prctl(PR_SET_TIMERSLACK, 77000L), 0);
    CHECK(nw_futex_wait(&word, 0, nw_nanotime() + 100 * US));
    CHECK_EQ(slack_in_futex_ns, 1);
}

static int32_t quota_with(const char *version_2, const char *version_1) {
    cpu_max = version_2;
    cfs_quota = version_1;
    return nw_cpu_quota_ppm();
}

TEST(a_cpu_quota_is_read_from_either_version_of_cgroups) {
    CHECK_EQ(quota_with("25000 100000\n", NULL), NW_PPM / 4);
    CHECK_EQ(quota_with(NULL, "50000\n"), NW_PPM / 2);
}

TEST(no_quota_or_a_large_one_counts_as_a_whole_core) {
    CHECK_EQ(quota_with(NULL, NULL), NW_PPM);
    CHECK_EQ(quota_with("", NULL), NW_PPM);
    CHECK_EQ(quota_with("max 100000\n", NULL), NW_PPM);
    CHECK_EQ(quota_with(NULL, "-1\n"), NW_PPM);
    CHECK_EQ(quota_with("400000 100000\n", NULL), NW_PPM);
}

static int32_t quota_among(const char **files) {
    only_files = files;
    int32_t quota_ppm = nw_cpu_quota_ppm();
    only_files = NULL;
    return quota_ppm;
}

TEST(the_least_quota_of_the_own_cgroup_and_its_ancestors_counts_in_version_2) {
    const char *files[] = {"/proc/self/cgroup",
                           "0::/a.slice/b.service/c\n",
                           "/sys/fs/cgroup/a.slice/b.service/c/cpu.max",
                           "max 100000\n",
                           "/sys/fs/cgroup/a.slice/b.service/cpu.max",
                           "50000 100000\n",
                           "/sys/fs/cgroup/a.slice/cpu.max",
                           "2000 10000\n",
                           NULL};
    CHECK_EQ(quota_among(files), NW_PPM / 5);
    files[3] = "1000 100000\n";
    CHECK_EQ(quota_among(files), NW_PPM / 100);
}

TEST(version_1_follows_the_cpu_controller_and_no_other) {
    const char *files[] = {"/proc/self/cgroup",
                           "5:cpuset:/x\n4:cpuacct,cpu:/a:1/b\n0::/x\n",
                           "/sys/fs/cgroup/cpu/x/cpu.cfs_quota_us",
                           "1000\n",
                           "/sys/fs/cgroup/cpu/x/cpu.cfs_period_us",
                           "100000\n",
                           "/sys/fs/cgroup/cpu/a:1/cpu.cfs_quota_us",
                           "25000\n",
                           "/sys/fs/cgroup/cpu/a:1/cpu.cfs_period_us",
                           "50000\n",
                           NULL};
    CHECK_EQ(quota_among(files), NW_PPM / 2);
}

TEST(a_container_that_is_told_its_path_on_the_host_finds_its_quota_at_the_mount) {
    const char *files[] = {"/proc/self/cgroup", "0::/docker/1f\n", "/sys/fs/cgroup/cpu.max", "30000 100000\n",
                           NULL};
    CHECK_EQ(quota_among(files), NW_PPM / 10 * 3);
}

static void *sleep_with_lowered_slack(void *unused) {
    nw_note note = {.lowered_slack = true};
    nw_thread_lower_slack();
    prctl_calls = 0;
    CHECK(nw_notetsleep(&note, 0, nw_nanotime() + 100 * US));
    CHECK_EQ(slack_in_futex_ns, 1);
    CHECK_EQ(prctl_calls, 0);
    return unused;
}

TEST(a_thread_that_has_lowered_its_slack_sleeps_with_no_other_system_call) {
    join_thread(start_thread(sleep_with_lowered_slack, NULL));
}
