#!/usr/bin/env bash
# Mounts ext4 on emulated spindles at ./spindleN/volume, prints the names of their loop devices, and
# takes them all away when its standard input ends. It runs in the benchmark's own mount and network
# namespaces, but in another session, so that it outlives whatever ends the benchmark.
#
# usage: rig.sh SPINDLES BYTES_PER_SECOND SEEK_MICROS SCALE ADDRESS...
set -euo pipefail
spindles=$1 rate=$2 seek=$3 scale=$4
shift 4
loops=() settings=() servers=()

take_down() {
  set +e
  for ((n = 0; n < spindles; n++)); do
    [[ ! -e spindle$n/fuse/head ]] || echo 0 >>"spindle$n/fuse/head"
    umount --lazy "spindle$n/volume"
  done
  # A loop device keeps its queue's settings for its next user.
  for setting in "${settings[@]}"; do
    echo "${setting#*=}" >"${setting%%=*}"
  done
  for loop in "${loops[@]}"; do
    losetup --detach "/dev/$loop"
    for _ in {1..100}; do
      [[ -d /sys/block/$loop/loop ]] || break
      sleep 0.1
    done
  done
  kill "${servers[@]}"
}
trap 'take_down 2>/dev/null' EXIT
trap '' PIPE

ip link set lo up
for address in "$@"; do
  ip address add "$address/32" dev lo
done
echo "4096 65536 $(((6 << 20) / scale))" >/proc/sys/net/ipv4/tcp_rmem
echo "4096 16384 $(((4 << 20) / scale))" >/proc/sys/net/ipv4/tcp_wmem
mkdir tiers
mount -t tmpfs -o mode=700,size=8g tmpfs tiers

gcc -O2 -o pages pages.c
gcc -O2 -o spindle spindle.c -I/usr/include/fuse3 -lfuse3

# Every server first, so that none has another's ext4 in its copy of the mounts.
for ((n = 0; n < spindles; n++)); do
  mkdir -p "spindle$n"/{fuse,volume}
  # Sparse, with room for outputs that are deleted late, and for the gigabyte that HDFS leaves free.
  truncate --size=6G "spindle$n/platter"
  mkfs.ext4 -q -F -b 4096 -N 16384 -E lazy_itable_init=0,lazy_journal_init=0 "spindle$n/platter" >&2
  read -r _ < <(exec nice -n -10 ./spindle "spindle$n/platter" "$rate" "$seek" "spindle$n/fuse" </dev/null)
  servers+=($!)
done
for ((n = 0; n < spindles; n++)); do
  loop=$(basename "$(losetup --find --show --direct-io=on --sector-size=4096 "spindle$n/fuse/disk")")
  loops+=("$loop")
  for name in rotational max_sectors_kb read_ahead_kb; do
    settings+=("/sys/block/$loop/queue/$name=$(<"/sys/block/$loop/queue/$name")")
  done
  echo 1 >"/sys/block/$loop/queue/rotational"
  mount -o noatime "/dev/$loop" "spindle$n/volume"
done

echo "${loops[*]}"
cat >/dev/null
