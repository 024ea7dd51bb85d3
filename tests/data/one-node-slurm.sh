#!/bin/sh
# Runs its arguments beside a one-node Slurm. It has to be started in namespaces of its own
# (unshare -nmupf --mount-proc), which keep it off the host and end its daemons with it.
set -eu
dir=$(mktemp -d -p "$PWD")
chmod 755 "$PWD" "$dir"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs none /sys/fs/cgroup
mkdir "$dir/state" "$dir/spool"
echo CgroupPlugin=cgroup/v1 >"$dir/cgroup.conf"
export SLURM_CONF="$dir/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$dir/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/controller.pid
SlurmdPidFile=$dir/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=p Nodes=ALL Default=YES State=UP
END
(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
munged -F --force --key-file "$dir/munge.key" --socket "$dir/munge.sock" --pid-file "$dir/munge.pid" \
    --seed-file "$dir/munge.seed" >"$dir/log" 2>&1 &
until [ -S "$dir/munge.sock" ]; do sleep 0.1; done
slurmctld -D -c >>"$dir/log" 2>&1 &
slurmd -D -N localhost >>"$dir/log" 2>&1 &
until sinfo --noheader --format=%t 2>/dev/null | grep -qx idle; do sleep 0.2; done
"$@"
