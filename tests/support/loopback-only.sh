#!/bin/sh
# Runs a command in a network namespace that has only loopback: Inngest's server opens ports on every interface, and
# some of its routes need no key. Linux only.
[ "$(id -u)" = 0 ] || as_user='--map-current-user --keep-caps'
exec unshare --net $as_user sh -c 'ip link set lo up && exec "$@"' sh "$@"
