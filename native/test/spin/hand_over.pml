/*
 * How the Java engine's threads hand over: Runner.choose and keepTime, Alarm, Crew and Watcher.look in
 * io.nanowheel.internal.dispatch, against Page.note on an arming thread. One statement is one sequentially
 * consistent access.
 *
 * Every timer is due as soon as it is armed, and any callback may block for ever. When nothing can move,
 * either every runner is blocked, or no timer is left and a runner keeps time.
 *
 * Times are only "soon" and "never". Only a keeper with a timer in hand wakes by itself, so a lost ring
 * cannot be hidden. The watcher's looks for stalls are left out, since the threshold may be endless.
 * Hiring a runner is modelled as summoning a spare. Lanes and the crew's retirement are left out.
 *
 * Each of these takes a step out, and the check must then fail:
 *   -DNO_SECOND_LOOK    the keeper does not look at the index after setting the alarm
 *   -DLATE_NOTE         an arming thread reads the alarm before it tells the index
 *   -DLATE_TICKET       the keeper takes its ticket after it has checked the alarm
 *   -DUNWATCHED_WORK    a runner takes work without telling the watcher
 *   -DUNWATCHED_TIMER   the keeper takes a timer ahead of its deadline without telling the watcher
 *   -DUNWATCHED_SURPLUS a surplus runner stands down without telling the watcher
 *   -DONE_LOOK          the watcher does not keep looking while nobody keeps time
 *   -DNO_SUMMONS        a runner leaves the keeper's job to the driver without waking it
 */
#define RUNNERS 3
#define DRIVER 0
#define NOBODY RUNNERS

mtype = { AWAKE, SOON, NEVER };

/* The index. It may hold any number of timers, and arming threads add to it without its monitor. */
bool due, locked;

/* The alarm, and the pacer below it */
mtype alarm = AWAKE;
byte keeper = NOBODY;
bool ticket_is_stale;

/* The crew */
bool spare[RUNNERS] = true, blocked[RUNNERS];
bool keeper_wakes_soon, look_soon = true;

inline ring() {
    if
    :: atomic { alarm != AWAKE -> alarm = AWAKE };
        if
        :: keeper != NOBODY -> ticket_is_stale = true
        :: else
        fi
    :: else
    fi
}

inline leave() {
    alarm = AWAKE;
    keeper = NOBODY
}

/* The driver stays for good, and asks for the keeper's job back. */
inline become_spare() {
    spare[me] = true;
    if
    :: me == DRIVER -> ring()
    :: else
    fi;
    locked = false
}

inline call_back() {
    if
    :: blocked[me] = true;
end_blocked:
        false
    :: skip
    fi
}

#define OTHER_IS_AWAKE (!spare[(me + 1) % RUNNERS] || !spare[(me + 2) % RUNNERS])

proctype runner(byte me) {
choose:
end_spare:
    atomic { !spare[me] && !locked -> locked = true }
    if
    :: keeper == me -> leave(); keeper_wakes_soon = true; goto take
    :: else
    fi;
    if
    :: OTHER_IS_AWAKE -> /* The watcher may have called it surplus, on samples of any age. */
#ifndef UNWATCHED_SURPLUS
        look_soon = true;
#endif
        goto stand_down
    :: skip
    fi;
take:
    if
    :: atomic { due -> if :: due = false :: skip fi }
#ifndef UNWATCHED_WORK
        look_soon = true;
#endif
        locked = false;
        goto call
    :: else
    fi;
    if
    :: keeper != NOBODY -> goto stand_down
    :: atomic { keeper == NOBODY && me != DRIVER && spare[DRIVER] ->
#ifndef NO_SUMMONS
        spare[DRIVER] = false;
#endif
        goto stand_down }
    :: else
    fi;

    /* It becomes the keeper, with or without a timer in hand that is nearly due. */
    keeper = me;
    if
    :: atomic { alarm = SOON; keeper_wakes_soon = true }
#ifndef UNWATCHED_TIMER
        look_soon = true;
#endif
        locked = false;
        if
        :: alarm == SOON -> leave(); goto call
        :: atomic { else -> due = true; goto choose }
        fi
    :: alarm = NEVER
    fi;
#ifndef NO_SECOND_LOOK
    if
    :: due -> locked = false; goto choose
    :: else
    fi;
#endif
    atomic { keeper_wakes_soon = false; locked = false }
#ifndef LATE_TICKET
    ticket_is_stale = false;
#endif
    if
    :: alarm == NEVER ->
#ifdef LATE_TICKET
        ticket_is_stale = false;
#endif
end_asleep:
        ticket_is_stale
    :: else
    fi;
    goto choose;

stand_down:
    become_spare();
    goto choose;
call:
    call_back();
    goto choose
}

proctype arming_thread() {
    do
#ifdef LATE_NOTE
    :: ring(); due = true
#else
    :: due = true;
        if
        :: ring()
        :: alarm == SOON /* for an earlier timer */
        fi
#endif
    :: break
    od
}

#define IS_WORKING(r) (!spare[r] && !blocked[r])
#define ANY_WORKING (IS_WORKING(0) || IS_WORKING(1) || IS_WORKING(2))
#define ANY_SPARE (spare[0] || spare[1] || spare[2])
#define MAY_LOOK (look_soon && !locked)

inline summon() {
    atomic {
        !locked;
        if
        :: spare[0] -> spare[0] = false
        :: !spare[0] && spare[1] -> spare[1] = false
        :: !spare[0] && !spare[1] -> spare[2] = false
        fi
    }
}

/*
 * The rule must add a thread when none is working. Beyond that it may add any number, but nothing may
 * depend on that, so at some point it adds no more. Looks that would change nothing are left out.
 */
proctype watcher() {
    bool generous = true;
end_parked:
    do
    :: atomic { MAY_LOOK && keeper != NOBODY && !keeper_wakes_soon -> look_soon = false }
    :: MAY_LOOK && keeper == NOBODY && !ANY_WORKING && ANY_SPARE -> summon()
    :: MAY_LOOK && keeper == NOBODY && generous -> summon()
#ifdef ONE_LOOK
    :: atomic { MAY_LOOK && keeper == NOBODY && ANY_WORKING -> look_soon = false }
#endif
    :: atomic { generous -> generous = false }
    od
}

init {
    atomic {
        spare[DRIVER] = false;
        run runner(0);
        run runner(1);
        run runner(2);
        run watcher();
        run arming_thread();
        run arming_thread()
    }
    timeout;
    assert(!due && keeper != NOBODY && alarm == NEVER || blocked[0] && blocked[1] && blocked[2])
}
